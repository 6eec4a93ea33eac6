"""What the operator has let a third party see. Every function here is pure."""

import os
from collections.abc import Sequence
from pathlib import Path

from reachnet.contracts.collection import DEFAULT_COLLECTION, Collection
from reachnet.contracts.operating import ATTACHMENTS, GrantChange, Grants
from reachnet.errors import UsageError
from reachnet.sources.choosing import NAME_PREFIX, Catalog, suggestion
from reachnet.sources.links import Link, is_url


def granted(grants: Grants, change: GrantChange, catalog: Catalog) -> Grants:
    if not change.roles:
        raise UsageError("Say which role is granted: --role research, writing or qa.")
    sources = _sources_in(change, catalog)
    return grants | {role: sorted({*grants.get(role, ()), *sources}) for role in change.roles}


def revoked(grants: Grants, change: GrantChange, catalog: Catalog) -> Grants:
    """With no source named, the roles go altogether."""
    held = [source for sources in grants.values() for source in sources]
    gone = _sources_in(change, catalog, held)
    roles = [role for role in grants if role in change.roles or not change.roles]
    if not gone:
        if absent := [role for role in change.roles if role not in grants]:
            raise UsageError(f"It has no grant for {absent[0]}, so nothing is revoked.")
        return {role: sources for role, sources in grants.items() if role not in roles}
    left = grants | {role: [each for each in grants[role] if each not in gone] for role in roles}
    for source in gone:
        # To report success would leave the operator believing that it is hidden.
        if wider := [
            each for role in roles for each in left[role] if _holds(each, source, catalog)
        ]:
            raise UsageError(f"{source} is part of {wider[0]}, which is granted. Revoke that.")
        if not any(source in grants[role] for role in roles):
            raise UsageError(f"{source} is not granted. `reach agents show` lists what is.")
    return left


def sources_of(collection: Collection, catalog: Catalog) -> list[str]:
    """In the terms of a grant. A name counts only if this network means the same by it."""
    pieces, whole = _pieces(collection), catalog.named.get(collection.name)
    return [NAME_PREFIX + collection.name] if whole and pieces == _pieces(whole) else pieces


def uncovered(needed: Sequence[str], held: Sequence[str], catalog: Catalog) -> list[str]:
    reach = [piece for source in held for piece in _expanded(source, catalog)]
    return [
        source
        for source in needed
        if not all(any(_is_within(p, wide) for wide in reach) for p in _expanded(source, catalog))
    ]


def _holds(wider: str, source: str, catalog: Catalog) -> bool:
    return not uncovered([source], [wider], catalog)


def _sources_in(change: GrantChange, catalog: Catalog, held: Sequence[str] = ()) -> list[str]:
    stated = [source for each in change.collections for source in _meant(each, catalog, held)]
    return stated + [ATTACHMENTS] * change.attachments


def _meant(stated: str, catalog: Catalog, held: Sequence[str]) -> list[str]:
    name = stated.removeprefix(NAME_PREFIX)
    if is_url(stated):
        return [Link.to(stated).name]
    if Path(stated).is_absolute():
        return [os.path.normpath(stated)]
    if name in catalog.named or NAME_PREFIX + name in held:
        return [NAME_PREFIX + name]
    if name == DEFAULT_COLLECTION and catalog.defaults:
        # As it is now, or a later `reach up --docs` would widen the grant.
        return [
            source for each in catalog.defaults.values() for source in sources_of(each, catalog)
        ]
    fix = suggestion(name, catalog.named) or " Give a path, a URL or a name from reach.toml."
    raise UsageError(f"{name[:80]!r} is no path, and no collection of this network.{fix}")


def _expanded(source: str, catalog: Catalog) -> list[str]:
    whole = catalog.named.get(source.removeprefix(NAME_PREFIX))
    return _pieces(whole) if whole and source.startswith(NAME_PREFIX) else [source]


def _pieces(collection: Collection) -> list[str]:
    paths = [*collection.paths, *(skill.path for skill in collection.skills)]
    return [*map(os.path.normpath, paths), *(Link.to(url).name for url in collection.urls)]


def _is_within(piece: str, wider: str) -> bool:
    return piece == wider or (Path(wider).is_absolute() and Path(piece).is_relative_to(wider))
