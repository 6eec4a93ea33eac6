"""Turns what `--docs` names into the ids of collections."""

from collections.abc import Sequence
from pathlib import Path

from reachnet.contracts.collection import READER, Collection
from reachnet.identity.naming import collections_named
from reachnet.settings import CONFIG_FILE, load_settings
from reachnet.sources.choosing import Catalog, Location, collections_at
from reachnet_cli.connection import Connection
from reachnet_cli.documents import output_inside
from reachnet_cli.terminal import tell


async def record_collection(
    connection: Connection, docs: Sequence[Location], out: Path | None = None
) -> list[str]:
    """This folder's `reach.toml` says what `--docs` means, and failing that the network's."""
    caller = await connection.caller()
    if connection.is_away(READER):
        from reachnet.sources.sending import Sender

        sender = Sender(connection.operate, caller, connection.home.root, tell)
        named = load_settings().docs.named if docs else {}
        return await sender.collections(docs, named, lambda paths: _excluded(paths, out))
    if not caller.may("admin"):
        return collections_named(docs, caller, load_settings().docs.named)
    here = load_settings().docs
    network = await connection.operate("GET", "/collections", Catalog)
    if CONFIG_FILE.exists() and (here.named, here.web) != (network.named, network.web):
        tell(
            f"The running network has other collections or [web] settings than {CONFIG_FILE}. "
            "Only --docs follows this file until you restart the network here."
        )
    others = {name: each for name, each in network.named.items() if name not in here.named}
    chosen = collections_at(docs, here.named | others)
    return [await _record(connection, collection, out) for collection in chosen]


def _excluded(paths: Sequence[Path], out: Path | None) -> list[Path]:
    return output_inside(paths, out) if out else []


async def _record(connection: Connection, collection: Collection, out: Path | None) -> str:
    body = collection.model_copy(update={"excluded": _excluded(collection.paths, out)})
    return (await connection.operate("POST", "/collections", dict[str, str], body))["id"]
