"""Takes a caller's documents as a collection that only they may read."""

from functools import partial

from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import guarded_route, read_body
from reachnet.contracts.base import sha256
from reachnet.contracts.collection import Collection, sent_id
from reachnet.contracts.inventory import (
    MAX_SENT_BYTES,
    MAX_SENT_FILES,
    SENT_PATH,
    Entry,
    Inventory,
    Received,
    Sending,
)
from reachnet.errors import UsageError
from reachnet.runtime import Runtime


def receiving_route(runtime: Runtime) -> Route:
    async def receive(request: Request) -> Received:
        sending, collections = await read_body(request, Sending), runtime.collections
        # Only an admin ranks sources above the operator's own.
        may_trust = sending.trust != "high" or request.auth.may("admin")
        collection = Collection(name=sending.label, trust=sending.trust if may_trust else "normal")
        key = sent_id(request.auth.user, sending.origin, collection.trust)
        # First, so that nothing past the limits is stored. What a crash leaves out is wanted again.
        inventory = await collections.inventories.change(key, partial(_after, sending))
        await runtime.sources.put(key, {f.name: f.content for f in sending.files if f.content})
        if sending.signatures is None:
            return Received(id=key)
        await collections.record(collection, key)
        stored = {"", *await collections.inventories.stored_hashes(key)}
        held = {
            name: each.signature for name, each in inventory.entries.items() if each.hash in stored
        }
        wanted = [
            name for name, signature in sending.signatures.items() if held.get(name) != signature
        ]
        return Received(id=key, wanted=wanted)

    return guarded_route("POST", SENT_PATH, "submit", receive)


def _after(sending: Sending, before: Inventory) -> Inventory:
    offered = before.entries if sending.signatures is None else sending.signatures
    entries = {name: each for name, each in before.entries.items() if name in offered}
    for file in sending.files:
        entries[file.name] = Entry(
            signature=file.signature,
            problem=file.problem,
            hash=sha256(file.content) if file.content else "",
            size=len(file.content),
        )
    if len(entries) > MAX_SENT_FILES or sum(e.size for e in entries.values()) > MAX_SENT_BYTES:
        raise UsageError(
            f"Sent documents may be {MAX_SENT_FILES:,} files with {MAX_SENT_BYTES // 2**20} MB of "
            "text. Narrow --docs, or make them a collection in the network's reach.toml."
        )
    return Inventory(entries=entries)
