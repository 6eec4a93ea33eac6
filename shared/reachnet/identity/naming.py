"""What `--docs` means for a caller who may name collections, but no path or URL."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from reachnet.contracts.collection import Collection
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller
from reachnet.sources.choosing import NAME_PREFIX, Location


def collections_named(
    docs: Sequence[Location], caller: Caller, named: Mapping[str, Collection] | None = None
) -> list[str]:
    """`named` lets a folder that is a whole collection stand for its name."""
    folders = {each.paths[0]: name for name, each in (named or {}).items() if len(each.paths) == 1}
    names = [folders.get(Path(each)) or str(each).removeprefix(NAME_PREFIX) for each in docs]
    if refused := [name for name in names if not caller.may_read(name)]:
        raise UsageError(
            f"This token may not read {refused[0]}. "
            f"Its collections are: {', '.join(caller.collections) or 'none'}. "
            "Only a token with the scope admin names a path or a URL."
        )
    return list(dict.fromkeys(names))
