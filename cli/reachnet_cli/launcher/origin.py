"""Where a home's last network was started, so that its goals are not resumed without its settings.

A temporary network resumes whatever was cut short. With other documents or channels than those
goals were given, it would fail them for good.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError
from sqlalchemy import inspect, select

from reachnet.a2a.serving.ownership import HAS_WORK
from reachnet.configfile import read_text
from reachnet.contracts.base import Contract
from reachnet.errors import ConfigurationError
from reachnet.files import write_atomically
from reachnet.home import Home
from reachnet.settings import CONFIG_FILE
from reachnet.store.place import stores_on
from reachnet.upkeep.stores import GOALS, connected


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


def record_origin(home: Home, docs: Sequence[str]) -> None:
    path, record = _path(home), Origin.here(docs).model_dump_json().encode()
    with suppress(OSError):  # On a full disk the stores say what is wrong.
        if not path.exists() or path.read_bytes() != record:
            write_atomically(path, record)


def return_to_origin(home: Home) -> list[str]:
    """Go to the last network's folder if it left goals unfinished, and give its `--docs`."""
    try:
        last, here = Origin.model_validate_json(_path(home).read_bytes()), Origin.here([])
    except (FileNotFoundError, ValidationError):
        return []
    is_plain = not (last.has_file or last.docs)
    if last == here or is_plain or not last.folder.is_dir() or not _has_work(home):
        return []
    unfinished = f"This home has unfinished goals of a network that ran in {last.folder}."
    if here.has_file and here.folder != last.folder:
        raise ConfigurationError(
            f"{unfinished} This folder's {CONFIG_FILE} could fail them. "
            "Run `reach up` there, or finish or cancel them with `reach goals` from there."
        )
    if unset := [name for name in last.variables if name not in os.environ]:
        raise ConfigurationError(
            f"{unfinished} They may need {', '.join(unset)}. Set that, or start that network again."
        )
    os.chdir(last.folder)
    return last.docs


def _path(home: Home) -> Path:
    return home.folder("locks") / "origin"


def _has_work(home: Home) -> bool:
    if GOALS not in stores_on(home):
        return False
    with connected(home, GOALS) as connection:
        return inspect(connection).has_table("task") and bool(connection.scalar(select(HAS_WORK)))
