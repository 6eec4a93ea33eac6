"""What a package says to people, in the language that they wrote in."""

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

from reachnet.text.language import HAN, Language, language_of
from reachnet.text.phrases import QUOTED


@dataclass(frozen=True)
class Phrasebook:
    package: str
    """It holds a `wording.toml` with one table for each language."""

    def say(self, language: Language, key: str, /, **fields: object) -> str:
        return self._tables[language][key].format(**fields)

    @cached_property
    def _tables(self) -> dict[str, dict[str, str]]:
        return tomllib.loads((files(self.package) / "wording.toml").read_text("utf-8"))


def spoken_language(text: str) -> Language:
    if not HAN.search(text):
        return "en"
    # Codes and quoted text say nothing of the language that the writer speaks.
    own_words = re.sub(r"[!-~]+", _unless_code, QUOTED.sub(" ", text))
    return language_of(own_words) if HAN.search(own_words) else "en"


def _unless_code(word: re.Match[str]) -> str:
    return " " if re.search(r"[\d_@=]", word[0]) else word[0]
