"""Reads a collection from the store, where its folders are on another machine."""

import asyncio
import logging
import os
from dataclasses import replace

from reachnet.cluster.member import home_label
from reachnet.contracts.collection import READER, Collection, sender_of
from reachnet.contracts.inventory import Entry, Inventory
from reachnet.documents.reading import Document, reopen
from reachnet.runtime import Runtime

_log = logging.getLogger(__name__)


async def copy_of(runtime: Runtime, key: str, collection: Collection) -> Inventory | None:
    """What stands in for its folders: the files as sent, or as research last read them."""
    if sender_of(key):
        return await runtime.collections.inventories.of(key) or Inventory()
    if not runtime.home.database_url or runtime.name == READER:
        return None
    if all(map(os.path.lexists, collection.paths)):
        return None
    inventory = await runtime.collections.inventories.of(key)
    # A folder that this very home has read is not elsewhere, but gone.
    return inventory if inventory and inventory.read_by != home_label(runtime.home.root) else None


async def read_copy(runtime: Runtime, key: str, name: str, entry: Entry) -> Document:
    if not entry.hash:
        return Document(name, problem=entry.problem)
    if (content := await runtime.sources.get(key, name, entry.hash)) is None:
        return Document(name, problem="no longer stored; pass --docs again")
    try:
        return replace(await asyncio.to_thread(reopen, name, content), problem=entry.problem)
    except Exception:  # noqa: BLE001 (it came from a caller, and the rest must be read)
        _log.debug("Cannot reopen %r", name, exc_info=True)
        return Document(name, problem="was sent in a form that this release cannot read")
