"""The operator's routes for collections."""

from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import guarded_route, read_body
from reachnet.contracts.collection import Collection
from reachnet.errors import UsageError
from reachnet.store.collections import Collections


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
