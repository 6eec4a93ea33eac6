"""Which collections a list of paths, URLs and names stands for."""

import difflib
import os
from collections.abc import Collection as Names
from collections.abc import Mapping, Sequence
from pathlib import Path

from reachnet.contracts.base import Contract
from reachnet.contracts.collection import DEFAULT_COLLECTION, Collection
from reachnet.errors import UsageError
from reachnet.sources.links import Link, is_fetchable, is_url
from reachnet.sources.tables import MAX_URLS, absolute

NAME_PREFIX = "collection:"

Location = Path | str
"""Once located: an absolute path, a URL, or `collection:NAME`."""


class Catalog(Contract):
    """The collections that a network is configured with."""

    named: dict[str, Collection] = {}
    defaults: dict[str, Collection] = {}
    """Those that serve a goal which names none, by id."""
    web: str = ""
    """A hash of the `[web]` table."""

    def __bool__(self) -> bool:
        return bool(self.defaults)


def locate(stated: Location, names: Names[str]) -> Location:
    """A path that exists wins over a collection of the same name."""
    if isinstance(stated, str) and is_url(stated):
        if not is_fetchable(stated.strip()):
            raise UsageError(
                f"{Link.to(stated).name} cannot be fetched. Give a path, or a URL like "
                "https://example.com/page."
            )
        return stated.strip()
    if not str(stated).strip() or "\0" in str(stated):
        raise UsageError("A source is blank. Give a folder, a file, a URL or a collection's name.")
    path = absolute(Path(stated))
    if isinstance(stated, str) and stated.startswith(NAME_PREFIX):
        return stated
    return NAME_PREFIX + str(stated) if str(stated) in names and not os.path.lexists(path) else path


def collections_at(
    locations: Sequence[Location], named: Mapping[str, Collection]
) -> list[Collection]:
    """Each named collection, or the part of it that is asked for, and one for all the rest."""
    chosen: dict[str, Collection] = {}
    parts: dict[str, list[Location]] = {}
    for location in dict.fromkeys(locations):
        if isinstance(location, str) and location.startswith(NAME_PREFIX):
            whole = _named(location.removeprefix(NAME_PREFIX), named)
            chosen[whole.name] = whole
        else:
            parts.setdefault(_holder(location, named), []).append(location)
    for name, held in parts.items():
        chosen.setdefault(name, _part_of(named.get(name, Collection()), held))
    return list(chosen.values())


def defaults_at(
    locations: Sequence[Location], named: Mapping[str, Collection]
) -> dict[str, Collection]:
    def id_of(collection: Collection) -> str:
        if not collection.name:
            return DEFAULT_COLLECTION
        is_whole = collection == named[collection.name]
        return collection.name if is_whole else f"{DEFAULT_COLLECTION}.{collection.name}"

    located = [locate(each, named) for each in locations]
    return {id_of(each): each for each in collections_at(located, named) or named.values()}


def suggestion(name: str, names: Names[str]) -> str:
    nearest = difflib.get_close_matches(name[:100], list(names), 1)
    return "".join(f" Did you mean the collection {each!r}?" for each in nearest)


def _named(name: str, named: Mapping[str, Collection]) -> Collection:
    if name not in named:
        fix = suggestion(name, named) or " Check the path, or define it in reach.toml."
        raise UsageError(f"{name} does not exist as a path or a collection.{fix}")
    return named[name]


def _holder(location: Location, named: Mapping[str, Collection]) -> str:
    """The name of the collection that holds it most closely, or nothing."""
    if isinstance(location, str):
        return next((name for name, each in named.items() if location in each.urls), "")
    depths = [
        (len(path.parts), name)
        for name, each in named.items()
        for path in each.paths
        if location.is_relative_to(path)
    ]
    return max(depths, key=lambda depth: depth[0])[1] if depths else ""


def _part_of(whole: Collection, locations: Sequence[Location]) -> Collection:
    paths = [each for each in locations if isinstance(each, Path)]
    urls = [each for each in locations if isinstance(each, str)]
    if len(urls) > MAX_URLS:
        raise UsageError(f"There are over {MAX_URLS} URLs. Save the pages to a folder instead.")
    return Collection(name=whole.name, paths=paths, urls=urls, trust=whole.trust, whole=whole.whole)
