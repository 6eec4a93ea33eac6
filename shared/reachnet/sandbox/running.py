"""Runs a command under bubblewrap."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import BinaryIO

from reachnet.errors import NodeError
from reachnet.outbound.policy import OutboundPolicy
from reachnet.outbound.resolving import Resolver, system_resolver
from reachnet.sandbox import proxy
from reachnet.sandbox.granted import ReadyPaths, ready_paths
from reachnet.sandbox.limits import MEGABYTE, SandboxLimits
from reachnet.sandbox.mounts import TEMPORARY, PathGrant, mount_options, plan_mounts
from reachnet.sandbox.process import SandboxProcess
from reachnet.sandbox.syscalls import compiled_filter
from reachnet.sandbox.system import SEARCH_PATH, locate, system_mounts
from reachnet.sandbox.watching import exceeded, measure

_NOBODY = "65534"
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent"),
    *("--uid", _NOBODY, "--gid", _NOBODY, "--cap-drop", "ALL", "--hostname", "sandbox"),
    *("--proc", "/proc", "--dev", "/dev"),
)
_SEALING = ("--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/")
_VARIABLES = {
    "PATH": SEARCH_PATH,
    "HOME": str(TEMPORARY),
    "USER": "nobody",
    "LANG": "C.UTF-8",
    # Else numerical libraries start a thread for each core, and pass the limits on a big machine.
    "OMP_NUM_THREADS": "1",
}
_WATCH_SECONDS = 0.02

_INSTALL = (
    "Command skills need Linux with bubblewrap 0.8 or newer, libseccomp and util-linux. "
    "On Debian or Ubuntu: apt-get install bubblewrap libseccomp2 util-linux."
)
_PERMIT = (
    "The sandbox did not start; the log says why. It needs bubblewrap 0.8 or newer and "
    "permission to create user namespaces: see docs/reference/sandbox.md."
)


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: bytes


@dataclass(frozen=True)
class Sandbox:
    name: str
    folder: Path
    """Its entries appear read-only in the fresh working folder."""
    hidden: Path
    """Stays out of sight, whatever else is granted."""
    grants: Sequence[PathGrant] = ()
    hosts: Sequence[str] = ()
    limits: SandboxLimits = field(default_factory=SandboxLimits)
    output_bytes: int = 4 * MEGABYTE
    resolver: Resolver = system_resolver

    async def run(
        self, words: Sequence[str], variables: Mapping[str, str], stdin: bytes, stderr: bytearray
    ) -> Outcome:
        """Cancelling it ends every process. `stderr` is filled in even then."""
        bubblewrap, prlimit, rules = self._requirements()
        program = locate(words[0], self.folder)
        if program is None:
            raise NodeError("failed", f"{self.name} needs {words[0]}, which is not installed.")
        async with AsyncExitStack() as cleanup:
            paths = cleanup.enter_context(ready_paths(self.grants))
            status = cleanup.enter_context(_nameless_file(b""))
            seccomp = cleanup.enter_context(_nameless_file(rules))
            descriptors = [status.fileno(), seccomp.fileno()]
            command = [prlimit, *self._kernel_limits(paths), "--", str(program), *words[1:]]
            if self.hosts:
                way_out = proxy.Proxy(self.name, OutboundPolicy(self.hosts), self.resolver)
                descriptors.append(channel := await cleanup.enter_async_context(way_out.serving()))
                doorway = [sys.executable, "-I", "-S", "-c", _doorway()]
                command = [*doorway, str(channel), str(proxy.PORT), *command]
            process = SandboxProcess(
                [
                    *(bubblewrap, *_ISOLATION, *self._file_options(program, paths), *_SEALING),
                    *("--json-status-fd", str(status.fileno()), "--seccomp", str(seccomp.fileno())),
                    *("--", *command),
                ],
                {**_VARIABLES, **variables, **(proxy.VARIABLES if self.hosts else {})},
                descriptors,
                stdin,
                self.output_bytes,
                stderr,
            )
            cleanup.push_async_callback(process.stop)
            await self._watch(process, status)
            return self._outcome(process, status)

    def _requirements(self) -> tuple[str, str, bytes]:
        refusal = NodeError("denied", f"{self.name} was not run: there is no sandbox. {_INSTALL}")
        bubblewrap, prlimit = shutil.which("bwrap"), shutil.which("prlimit", path=SEARCH_PATH)
        if not (bubblewrap and prlimit):
            raise refusal
        try:
            return bubblewrap, prlimit, compiled_filter()
        except (ImportError, RuntimeError) as error:
            raise refusal from error

    def _file_options(self, program: Path, paths: ReadyPaths) -> list[str]:
        system = system_mounts(program, self.folder, networked=bool(self.hosts))
        mounts = plan_mounts(system, self.folder, paths.grants, paths.journal_folders, self.hidden)
        return [*mount_options(mounts, self.limits.disk_mb * MEGABYTE), "--chdir", str(self.folder)]

    def _kernel_limits(self, paths: ReadyPaths) -> list[str]:
        limits = self.limits
        return [
            f"--data={limits.memory_mb * MEGABYTE}",
            f"--fsize={paths.largest_file + limits.disk_mb * MEGABYTE}",
            # One more for bubblewrap's own process.
            f"--nproc={limits.processes + 1}",
            "--core=0",
        ]

    async def _watch(self, process: SandboxProcess, status: BinaryIO) -> None:
        # Fresh folders have a size, so writing needs counting only where it reaches the disk.
        reaches_disk = any(grant.writable for grant in self.grants)
        write_bytes = self.limits.disk_mb * MEGABYTE + self.output_bytes if reaches_disk else None
        while not await process.ends_within(_WATCH_SECONDS):
            first = _reported(status, "child-pid")
            if first and (limit := exceeded(measure(first), self.limits, write_bytes)):
                raise NodeError(
                    "too_large",
                    f"{self.name} was stopped at its limit of {getattr(self.limits, limit)} for "
                    f"{limit}. If it needs more, raise execution.limits.{limit}.",
                )

    def _outcome(self, process: SandboxProcess, status: BinaryIO) -> Outcome:
        if process.overflowed:
            message = f"{self.name} printed more than its limit of {self.output_bytes:,} bytes."
            raise NodeError("too_large", message)
        code = _reported(status, "exit-code")
        if code is None and process.was_killed:
            raise NodeError("failed", f"{self.name} was killed. It may have taken effect.")
        if code is None:
            raise NodeError("denied", f"{self.name} was not run. {_PERMIT}")
        return Outcome(code, bytes(process.stdout))


@cache
def _doorway() -> str:
    return Path(__file__).with_name("doorway.py").read_text()


@contextmanager
def _nameless_file(content: bytes) -> Iterator[BinaryIO]:
    # Some builds of Python, such as conda-forge's, have no os.memfd_create.
    with tempfile.TemporaryFile(buffering=0) as file:
        os.pwrite(file.fileno(), content, 0)
        yield file


def _reported(status: BinaryIO, key: str) -> int | None:
    """bubblewrap reports an exit code only for a command that it did start."""
    *lines, _unfinished = os.pread(status.fileno(), 4096, 0).split(b"\n")
    return next((int(report[key]) for report in map(json.loads, lines) if key in report), None)
