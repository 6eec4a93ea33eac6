"""The routes of memory. Whatever its scopes, a token reaches only its own user's."""

from pydantic import ValidationError
from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import Forbidden, guarded_route, read_body
from reachnet.contracts.base import explain
from reachnet.contracts.memory import Feedback, Forgotten, Listing, Recall, Review
from reachnet.errors import UsageError
from reachnet_coordinator.memory.service import Memories


class MemoryRoutes:
    def __init__(self, memories: Memories) -> None:
        self._memories = memories

    def all(self) -> list[Route]:
        answers = (
            ("POST", "/goals/{id}/feedback", self._feedback),
            ("GET", "/memory", self._list),
            ("DELETE", "/memory", self._forget),
            ("POST", "/memory/search", self._search),
            ("GET", "/memory/{id}", self._show),
            ("DELETE", "/memory/{id}", self._forget),
            ("POST", "/memory/{id}/review", self._review),
            ("POST", "/memory/{id}/derive", self._derive),
        )
        return [guarded_route(method, path, "submit", answer) for method, path, answer in answers]

    async def _feedback(self, request: Request) -> object:
        text = (await read_body(request, Feedback)).text
        return await self._memories.feedback(_user(request), request.path_params["id"], text)

    async def _list(self, request: Request) -> object:
        try:
            asked = Listing.model_validate(dict(request.query_params))
        except ValidationError as error:
            raise UsageError(f"The query is wrong: {explain(error)}.") from error
        return await self._memories.listed(_user(request), asked.tier, asked.goal, asked.limit)

    async def _search(self, request: Request) -> object:
        return await self._memories.search(_user(request), await read_body(request, Recall))

    async def _show(self, request: Request) -> object:
        return await self._memories.show(_user(request), request.path_params["id"])

    async def _review(self, request: Request) -> object:
        status = (await read_body(request, Review)).status
        return await self._memories.review(_user(request), request.path_params["id"], status)

    async def _derive(self, request: Request) -> object:
        return await self._memories.derive(_user(request), request.path_params["id"])

    async def _forget(self, request: Request) -> object:
        ids = await self._memories.forget(_user(request), request.path_params.get("id"))
        return Forgotten(forgotten=ids)


def _user(request: Request) -> str:
    # An agent that holds a goal's grant is shown what it may know with its subtask, and no more.
    if request.auth.grant:
        raise Forbidden("Memory takes a user's own token, not a goal's grant.")
    return str(request.auth.user)
