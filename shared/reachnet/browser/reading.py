"""Reads what a page shows: texts, tables and whole documents."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files

from playwright.async_api import Error, Frame, Locator
from pydantic import JsonValue


@cache
def script(name: str) -> str:
    return (files("reachnet.browser") / "scripts" / f"{name}.js").read_text("utf-8")


async def text_of(locators: Sequence[Locator]) -> str:
    texts = [text for each in locators for text in await each.evaluate_all(script("text"))]
    return "\n".join(filter(None, (str(text).replace("\xa0", " ").strip() for text in texts)))


async def table_of(locator: Locator) -> list[JsonValue] | None:
    table = await locator.evaluate(script("table"))
    return records(table["grid"], table["headings"]) if table else None


def records(grid: Sequence[Sequence[str]], headings: int) -> list[JsonValue]:
    """Each row under the headings, by its columns' names."""
    width = max(map(len, grid), default=0)
    rows = [[" ".join(cell.split()) for cell in row] + [""] * (width - len(row)) for row in grid]
    names: list[str] = []
    for place in range(width):
        words = dict.fromkeys(row[place] for row in rows[:headings] if row[place])
        name = " ".join(words) or str(place + 1)
        names.append(f"{name} ({place + 1})" if name in names else name)
    return [dict(zip(names, row, strict=True)) for row in rows[headings:] if any(row)]


async def html_of(frames: Sequence[Frame]) -> bytes:
    """One document that holds what all these frames show."""
    parts = []
    for frame in frames:
        with suppress(Error):  # It went away.
            parts.append(await frame.evaluate(script("shown")))
    head = parts[0]["head"] if parts else ""
    body = "".join(f"<div>{part['body']}</div>" for part in parts)
    page = f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"
    return page.encode("utf-8-sig", errors="replace")
