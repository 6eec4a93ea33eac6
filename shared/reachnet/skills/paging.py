"""Finds a page's items, and the address of the page after it."""

import httpx
from pydantic import JsonValue

from reachnet.errors import NodeError
from reachnet.outbound.policy import origin_of
from reachnet.skills.manifest import Paging


def items_of(page: JsonValue, paging: Paging) -> list[JsonValue]:
    items = _at(page, paging.items)
    if not isinstance(items, list):
        message = f"A page has no list at {paging.items!r}. Correct execution.paging.items."
        raise NodeError("invalid_result", message)
    return items


def next_address(
    page: JsonValue, link: str | None, current: httpx.URL, paging: Paging
) -> httpx.URL | None:
    """`link` is the next address in the reply's `Link` header."""
    if paging.parameter and paging.next is None:
        number = current.params.get(paging.parameter, "1")
        if not number.isdecimal():
            raise NodeError("invalid_arguments", f"{paging.parameter} must be a page number.")
        following = current.copy_set_param(paging.parameter, int(number) + 1)
        return following if items_of(page, paging) else None
    pointer = link if paging.next is None else _at(page, paging.next)
    if not pointer:
        return None
    if paging.parameter:
        return current.copy_set_param(paging.parameter, str(pointer))
    following = current.join(str(pointer))
    if origin_of(following) != origin_of(current) or following.userinfo:
        raise NodeError("denied", "The next page is on another origin, so it was not fetched.")
    return following


def _at(value: JsonValue, path: str) -> JsonValue:
    if isinstance(value, dict) and path in value:  # A key can hold a dot: "@odata.nextLink".
        return value[path]
    for step in filter(None, path.split(".")):
        value = value.get(step) if isinstance(value, dict) else None
    return value
