"""Where a home's networks were started, so that no goal goes on without its settings.

A temporary network resumes whatever was cut short, and the goal that its command answers. With
other documents or channels than those goals were given, it would fail them.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError
from sqlalchemy import Executable, inspect, literal, select

from reachnet.a2a.serving.ownership import HAS_WORK
from reachnet.configfile import read_text
from reachnet.contracts.base import Contract
from reachnet.errors import ConfigurationError, StoreError
from reachnet.files import write_atomically
from reachnet.home import Home
from reachnet.settings import CONFIG_FILE
from reachnet.store.place import stores_on
from reachnet.upkeep.retention.orphans import APPROVALS
from reachnet.upkeep.retention.tasks import TASKS, UNFINISHED
from reachnet.upkeep.stores import GOALS, connected

_UNFINISHED = select(TASKS.c.id).where(UNFINISHED)
_WORKING = select(literal("yes")).where(HAS_WORK)


class Origin(Contract):
    folder: Path
    has_file: bool
    docs: list[str]
    variables: list[str]
    """The names of those that its file mentions, and that were set."""

    @classmethod
    def here(cls, docs: Sequence[str]) -> "Origin":
        has_file = CONFIG_FILE.exists()
        words = re.findall(r"\w+", read_text(CONFIG_FILE)) if has_file else []
        variables = sorted(os.environ.keys() & set(words))
        return cls(folder=Path.cwd(), has_file=has_file, docs=list(docs), variables=variables)


class Origins(Origin):
    """The last network's."""

    earlier: dict[str, Origin] = {}
    """By id, those of the goals that were unfinished when a network with another took over."""

    @property
    def last(self) -> Origin:
        return Origin(**self.model_dump(exclude={"earlier"}))

    def of(self, goal: str) -> Origin:
        return self.earlier.get(goal) or self.last


def record_origin(home: Home, docs: Sequence[str]) -> None:
    here, known = Origin.here(docs), _recall(home)
    if known and known.last == here:
        return
    earlier = known.earlier if known else {}
    # If the disk is full or a store is damaged, the processes say so.
    with suppress(StoreError):
        earlier = {goal: known.of(goal) for goal in _ask(home, _UNFINISHED)} if known else {}
    with suppress(OSError):
        record = Origins(**here.model_dump(), earlier=earlier)
        write_atomically(_path(home), record.model_dump_json().encode())


def return_to_origin(home: Home, continues: str = "") -> list[str]:
    """Go to the folder of the goals that this network will take up, and give their `--docs`.

    `continues` is the id of a goal that waits, or of its approval.
    """
    if not (known := _recall(home)):
        return []
    docs = []
    if (goal := _goal_of(home, continues)) and (origin := known.of(goal)).folder.is_dir():
        docs = _enter(origin)
    last, here = known.last, Origin.here(docs)
    is_plain = not (last.has_file or last.docs)
    if last == here or is_plain or not last.folder.is_dir() or not _ask(home, _WORKING):
        return docs
    unfinished = f"This home has unfinished goals of a network that ran in {last.folder}."
    if here.has_file and here.folder != last.folder:
        raise ConfigurationError(
            f"{unfinished} {here.folder / CONFIG_FILE} could fail them. "
            f"Run `reach up` in {last.folder}, or finish or cancel them with `reach goals` there."
        )
    if unset := [name for name in last.variables if name not in os.environ]:
        raise ConfigurationError(
            f"{unfinished} They may need {', '.join(unset)}. Set that, or start that network again."
        )
    return _enter(last)


def _enter(origin: Origin) -> list[str]:
    os.chdir(origin.folder)
    return origin.docs


def _path(home: Home) -> Path:
    return home.folder("locks") / "origin"


def _recall(home: Home) -> Origins | None:
    try:
        return Origins.model_validate_json(_path(home).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def _goal_of(home: Home, stated: str) -> str | None:
    if not stated.isascii() or not stated:
        return None
    tasks = _ask(home, select(APPROVALS.c.task).where(APPROVALS.c.id == stated), APPROVALS.name)
    return next(iter(_ask(home, _UNFINISHED.where(TASKS.c.id.in_([stated, *tasks])))), None)


def _ask(home: Home, query: Executable, table: str = TASKS.name) -> list[str]:
    if GOALS not in stores_on(home):
        return []
    with connected(home, GOALS) as connection:
        return list(connection.scalars(query)) if inspect(connection).has_table(table) else []
