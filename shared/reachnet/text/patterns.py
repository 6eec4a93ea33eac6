"""Regular expressions that are compiled on first use, since most processes never use most."""

import re
from functools import lru_cache
from typing import cast


@lru_cache(maxsize=8192)
def kept_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """For one that is built from a skill's names. `re` keeps only 512, and a worker needs more."""
    return re.compile(pattern, flags)


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """In place of `re.compile` at the top of a module. Reading its `pattern` compiles nothing."""
    return cast(re.Pattern[str], _LazyRegex(pattern, flags))


class _LazyRegex:
    # So that `re.sub(it, …)` and `isinstance` take it for what it stands in for.
    __class__ = re.Pattern  # type: ignore[assignment]

    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        # Kept on the instance, so that later calls go straight to the compiled pattern's method.
        found = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return found
