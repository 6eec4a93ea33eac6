"""The coordinator's routes for collections and approvals."""

from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import guarded_route, read_body
from reachnet.contracts.collection import Collection
from reachnet.contracts.operating import Choice
from reachnet.errors import UsageError
from reachnet.store.collections import Collections
from reachnet_coordinator.approvals.desk import ApprovalDesk


def collection_routes(collections: Collections) -> list[Route]:
    async def record(request: Request) -> object:
        collection = await read_body(request, Collection)
        _require_sound(collection)
        return {"id": await collections.record(collection)}

    async def show_configured(_: Request) -> object:
        return collections.catalog

    return [
        guarded_route("GET", "/collections", "admin", show_configured),
        guarded_route("POST", "/collections", "admin", record),
    ]


def _require_sound(collection: Collection) -> None:
    paths = collection.paths + collection.excluded + [skill.path for skill in collection.skills]
    if collection.is_empty:
        raise UsageError("A collection needs paths, urls or skills.")
    if not all(path.is_absolute() for path in paths):
        raise UsageError("A collection's paths must be absolute.")
    if "/" in collection.name:
        raise UsageError("A collection's name may hold no slash.")


def approval_routes(desk: ApprovalDesk) -> list[Route]:
    async def list_pending(request: Request) -> object:
        return await desk.pending(request.auth)

    async def announce(_: Request) -> object:
        await desk.announce()
        return {}

    async def decide(request: Request) -> object:
        choice = await read_body(request, Choice)
        return await desk.decide(request.path_params["id"], choice.decision, request.auth)

    return [
        guarded_route("GET", "/approvals", "approve", list_pending),
        guarded_route("POST", "/approvals/{id:path}", "approve", decide),
        guarded_route("POST", "/approvals:announce", ("submit", "approve"), announce),
    ]
