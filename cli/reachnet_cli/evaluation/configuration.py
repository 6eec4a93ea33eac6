"""What cases are run under: a settings file, and perhaps another version of a worker."""

from dataclasses import dataclass, replace
from pathlib import Path

from reachnet.configfile import load_config
from reachnet.errors import ConfigurationError, UsageError
from reachnet.settings import CONFIG_FILE, Settings, load_settings
from reachnet.skills.agentfile import AGENT_FILE, load_agent_file
from reachnet_cli.evaluation.suites import Subject


@dataclass(frozen=True)
class Configuration:
    name: str
    file: Path
    """It need not exist. Its folder is where the cases run."""
    is_named: bool = False
    worker: Path | None = None

    @classmethod
    def at(cls, path: Path | None) -> "Configuration":
        here = CONFIG_FILE.absolute()
        if path is None:
            return cls(str(CONFIG_FILE) if here.exists() else "defaults", here)
        name, path = str(path), path.expanduser().absolute()
        if not path.exists():
            raise UsageError(f"{name} does not exist. Give a settings file, or a worker's folder.")
        if not path.is_dir():
            return (
                cls(name, here, worker=path) if path.name == AGENT_FILE else cls(name, path, True)
            )
        file, worker = path / CONFIG_FILE, path / AGENT_FILE
        if not (file.exists() or worker.exists() or path.samefile(here.parent)):
            raise UsageError(f"{name} holds neither {CONFIG_FILE} nor {AGENT_FILE}.")
        own = file.exists()
        return cls(name, file if own else here, own, worker if worker.exists() else None)

    @property
    def model(self) -> str | None:
        """The one that wins over REACH_MODEL, as a flag does."""
        return load_config(self.file, Settings).model if self.is_named else None

    def applied_to(self, subjects: list[Subject]) -> list[Subject]:
        """With this configuration's worker in place of the one of the same name."""
        if (worker := self.worker) is None:
            return subjects
        name = load_agent_file(worker).agent.name
        agents = {agent for subject in subjects for agent in subject.agents}
        namesakes = {agent for agent in agents if load_agent_file(agent).agent.name == name}
        if not (namesakes or self.is_named):
            raise ConfigurationError(f"{worker}: no case uses a worker named {name}.")
        return [
            replace(each, agents=tuple(worker if a in namesakes else a for a in each.agents))
            for each in subjects
        ]


def contained_settings(file: Path, nowhere: Path) -> Settings:
    """The file's settings, less those by which a network reaches people, agents or collectors."""
    settings = load_settings(file=file)
    return settings.model_copy(
        update={
            "approvals": settings.approvals.model_copy(update={"webhooks": []}),
            "registry": settings.registry.model_copy(update={"cards": nowhere}),
            "telemetry": settings.telemetry.model_copy(update={"otlp_endpoint": None}),
        }
    )
