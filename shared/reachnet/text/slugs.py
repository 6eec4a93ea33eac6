"""Anyone's text as a part of a path."""

import re

_CHARACTERS = 48


def slug_of(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:_CHARACTERS].rstrip("-")
