"""Looks up our own English wording in a file of translations.

In a key, # stands for numbers and {} for any text. The first key that matches is used.
"""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files

from reachnet.text.language import Language


def translation_of(
    english: str, language: Language, file: str, table: str, field: Callable[[str], str] = str
) -> str | None:
    """`field` rewords each part that the key leaves open."""
    for pattern, wording in _wordings(language, file, table):
        if found := pattern.fullmatch(english):
            return wording.format(*map(field, found.groups()))
    return None


@cache
def _wordings(language: Language, file: str, table: str) -> list[tuple[re.Pattern[str], str]]:
    wordings = tomllib.loads(files(__package__).joinpath(file).read_text("utf-8"))
    return [
        (
            re.compile(re.escape(english).replace(r"\{\}", "(.+)").replace(r"\#", r"([\d, -]+)")),
            ours,
        )
        for english, ours in wordings.get(language, {}).get(table, {}).items()
    ]
