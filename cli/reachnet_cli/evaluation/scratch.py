"""The home on which cases run. It is new, and is deleted with all that they left."""

import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from reachnet.home import Home
from reachnet.nodes.rehearsal import Rehearsal, StatedResult
from reachnet.settings import Settings
from reachnet_cli.evaluation.cases import Turn
from reachnet_cli.evaluation.configuration import Configuration, contained_settings

# These name the real network's credentials, database and collectors.
_REAL_PREFIXES = ("REACH_TOKEN", "REACH_DATABASE_URL", "REACH_URL", "OTEL_EXPORTER_")


@dataclass(frozen=True)
class Scratch:
    home: Home
    rehearsal: Rehearsal
    settings: Settings
    settings_file: Path

    def prepare(self, turn: Turn) -> None:
        results = {node: StatedResult(value=value) for node, value in turn.results.items()}
        errors = {node: StatedResult(error=text) for node, text in turn.errors.items()}
        self.rehearsal.prepare(results | errors)


@contextmanager
def scratch_home(configuration: Configuration) -> Iterator[Scratch]:
    """Within it, whatever this process or a child of it takes for the home is the scratch one."""
    real, file = dict(os.environ), configuration.file
    with TemporaryDirectory(prefix="reach-eval-") as folder, chdir(file.parent):
        home = Home(Path(folder).resolve())
        try:
            for name in real:
                if name.startswith(_REAL_PREFIXES):
                    del os.environ[name]
            os.environ["REACH_HOME"] = str(home.root)
            if model := configuration.model:
                os.environ["REACH_MODEL"] = model
            settings = contained_settings(file, home.folder("cards"))
            yield Scratch(home, Rehearsal.begin(home), settings, file)
        finally:
            os.environ.clear()
            os.environ.update(real)
