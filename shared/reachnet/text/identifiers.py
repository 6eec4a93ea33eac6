"""Names that must match as they are written: PRD-2024-0815, C++, spec.cohort."""

import re
import unicodedata

from reachnet.text.patterns import lazy_regex

MARK = "#"
"""Starts the term of an identifier, so that it is never mistaken for a word."""

_JOINED = lazy_regex(
    r"(?<![a-z0-9])(?:[a-z0-9]++(?:[-_.][a-z0-9]++)++|[a-z]++(?:\+\+|#)|[a-z]++\d[a-z0-9]*+)"
)
_CODE = lazy_regex(r"#[a-z].*\d{3}.*|#[0-9a-f]{8}-.*")
_SYMBOL = lazy_regex(r"[a-z0-9]_[a-z0-9]|[a-z]{2}\.[a-z]{2}|\+\+$|[a-z]#$")


def identifiers_in(text: str) -> list[str]:
    return [MARK + name for name in _JOINED.findall(unicodedata.normalize("NFKC", text).casefold())]


def is_exact(identifier: str) -> bool:
    """Whether only this spelling will do, as for max_retries and unlike for multi-cluster."""
    return is_code(identifier) or bool(_SYMBOL.search(identifier))


def is_code(identifier: str) -> bool:
    """Whether it names one record, so that a text on any other cannot answer for it."""
    is_period = re.fullmatch(r"#(?:mid|pre|post|early|late|fy|q\d|h\d)-?\d{4}s?", identifier)
    return bool(_CODE.fullmatch(identifier)) and not is_period
