"""What the operator is told of processes that stop and start again."""

from reachnet.errors import ReachError
from reachnet.home import Home
from reachnet.upkeep.gate import LEFT_FOR_RESTORE, PAUSED
from reachnet_cli.terminal import tell


class News:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._paused: set[str] = set()
        """Those that left for a restore, and do not serve again yet."""

    def of_report(self, name: str, report: ReachError | str | None) -> None:
        if isinstance(report, ReachError):
            tell(f"Error: {report}")
        elif report is not None and name in self._paused:
            self._paused.remove(name)
            if not self._paused:
                tell("Ready again.")

    def of_exit(self, name: str, code: int) -> None:
        if code != LEFT_FOR_RESTORE:
            tell(f"{name} stopped; restarting it. See {self._home.folder('logs') / name}.log.")
            return
        if not self._paused:
            tell(PAUSED)
        self._paused.add(name)
