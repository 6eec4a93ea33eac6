"""One locator for several quotes from one place, such as the items of a list."""

import re
from collections.abc import Sequence

_NUMBERED = re.compile(r"(?P<unit>.*\b(?:line|row))s? (?P<first>\d+)(?:-(?P<last>\d+))?")
_NEAR = 2


def joint_locator(locators: Sequence[str]) -> str | None:
    """As `lines 4-6, 9`. None when they have no common form."""
    if len(set(locators)) == 1:
        return locators[0]
    places = [found for found in map(_NUMBERED.fullmatch, locators) if found]
    if len(places) < len(locators) or len({place["unit"] for place in places}) > 1:
        return None
    runs: list[list[int]] = []
    for first, last in sorted((int(p["first"]), int(p["last"] or p["first"])) for p in places):
        if runs and first - runs[-1][1] <= _NEAR:
            runs[-1][1] = max(runs[-1][1], last)
        else:
            runs.append([first, last])
    ranges = (f"{first}-{last}" if last > first else str(first) for first, last in runs)
    unit = places[0]["unit"]
    return f"{'lines' if unit == 'line' else unit} {', '.join(ranges)}"
