"""Chooses a third party's name, which is never one that another agent has."""

import itertools
import unicodedata
from collections.abc import Iterable

from reachnet.errors import UsageError
from reachnet.home import BUILT_IN_NAMES

MAX_NAME = 80


def free_name(on_card: str, chosen: str, taken: Iterable[str]) -> str:
    """The operator's choice, or else the card's name, numbered if need be."""
    used = {_folded(name) for name in (*taken, *BUILT_IN_NAMES)}
    if chosen and chosen != _plain(chosen):
        raise UsageError(
            f"A name has up to {MAX_NAME} printable characters and no slash, "
            "and does not start with a dot or a dash."
        )
    if _folded(chosen) in used:
        raise UsageError(f"Another agent is already named {chosen!r}. Choose another name.")
    name = chosen or _plain(on_card) or "agent"
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(each for each in names if _folded(each) not in used)


def _plain(name: str) -> str:
    """Fit for a path of the registry's routes, a command line and a table."""
    printable = "".join(each for each in " ".join(name.split()) if each.isprintable())
    return printable.replace("/", "-").lstrip(".- ")[:MAX_NAME].strip()


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
