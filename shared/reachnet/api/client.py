"""Submits goals to a running network."""

import asyncio
from collections.abc import AsyncGenerator, Collection, Sequence
from contextlib import aclosing
from pathlib import Path
from typing import Any, Self, TypeVar
from uuid import uuid4

from a2a.types import Role, Task
from pydantic import BaseModel, ValidationError

from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content, File
from reachnet.a2a.operating import operate
from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import new_message
from reachnet.api.events import Event, GoalEvents, goal_result
from reachnet.contracts.base import explain
from reachnet.contracts.collection import READER
from reachnet.contracts.goal import GoalRequest, GoalResult
from reachnet.contracts.report import Format
from reachnet.errors import RunError, UsageError
from reachnet.home import COORDINATOR, Home
from reachnet.identity.caller import Caller
from reachnet.identity.naming import collections_named
from reachnet.identity.tokens import caller_token
from reachnet.outbound.patience import Patience
from reachnet.sources.choosing import Catalog, Location, collections_at, locate
from reachnet.sources.tables import is_collection_name

Docs = Location | Sequence[Location]
Templates = str | Path | Sequence[str | Path]
T = TypeVar("T")


class Client:
    """For the network on `REACH_HOME`, or for the coordinator at `url`, which needs `token`."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        if url and not token:
            raise UsageError("Give the token for that address. This home's is not sent elsewhere.")
        home = Home.locate()
        if not (address := url or home.address(COORDINATOR)):
            raise RunError(f"No network is running on {home.root}. Start one with `reach up`.")
        self._url = address.rstrip("/")
        self._token = token or caller_token(home)
        self._agents = AgentClient(Patience())
        self._peer: Peer | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._agents.close()

    async def run(
        self,
        goal: str,
        *,
        docs: Docs = (),
        files: Sequence[File] = (),
        web: bool = False,
        follow: str = "",
        to: str | Sequence[str] = (),
        formats: Format | Sequence[Format] = (),
        template: Templates = (),
    ) -> GoalResult:
        """Submit a goal, and return its result once it has ended or waits for a person."""
        request = _request(web, follow, to, formats, template)
        return await self._settled(await self._submit(goal, docs, files, request))

    async def stream(
        self,
        goal: str,
        *,
        docs: Docs = (),
        files: Sequence[File] = (),
        web: bool = False,
        follow: str = "",
        to: str | Sequence[str] = (),
        formats: Format | Sequence[Format] = (),
        template: Templates = (),
    ) -> AsyncGenerator[Event]:
        """Submit a goal, and yield its events. Leaving early does not cancel it."""
        task = await self._submit(goal, docs, files, _request(web, follow, to, formats, template))
        async with aclosing(self._events(task)) as events:
            async for event in events:
                yield event

    async def result(self, goal_id: str) -> GoalResult:
        """A goal's result, once it has ended or waits for a person."""
        return await self._settled(await self._agents.get(await self._coordinator(), goal_id))

    async def answer(self, goal_id: str, text: str) -> GoalResult:
        """Answer a goal's question, and follow it on. No text approves anything."""
        message = new_message(Content(text), Role.ROLE_USER, goal_id)
        return await self._settled(await self._agents.send(await self._coordinator(), message))

    async def send(self, goal_id: str, *, to: str | Sequence[str]) -> GoalResult:
        """Send an ended goal's result through channels, as a new goal that waits for approval."""
        request = _request(False, goal_id, to, (), ()).model_copy(update={"send_only": True})
        return await self._settled(await self._submit("", (), (), request))

    async def cancel(self, goal_id: str) -> GoalResult:
        return goal_result(await self._agents.cancel(await self._coordinator(), goal_id))

    async def _coordinator(self) -> Peer:
        if self._peer is None:
            card = await self._agents.card(COORDINATOR, self._url)
            self._peer = Peer(COORDINATOR, self._url, card, lambda: self._token)
        return self._peer

    async def _submit(
        self, goal: str, docs: Docs, files: Sequence[File], request: GoalRequest
    ) -> Task:
        request = request.model_copy(update={"collections": await self._record(_listed(docs))})
        message = new_message(Content.of(request, goal, files), Role.ROLE_USER, key=uuid4().hex)
        return await self._agents.send(await self._coordinator(), message)

    async def _settled(self, task: Task) -> GoalResult:
        return goal_result(await self._agents.follow(await self._coordinator(), task))

    async def _events(self, task: Task) -> AsyncGenerator[Event]:
        queue: asyncio.Queue[Event | None] = asyncio.Queue()
        events = GoalEvents(queue.put_nowait)

        async def follow() -> None:
            events.accept(task)
            settled = await self._agents.follow(await self._coordinator(), task, events.progress)
            events.conclude(goal_result(settled))

        following = asyncio.create_task(follow())
        following.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while event := await queue.get():
                yield event
            await following
        finally:
            following.cancel()
            await asyncio.gather(following, return_exceptions=True)

    async def _record(self, docs: Sequence[Location]) -> list[str]:
        """No message carries a path, so each is recorded first, and the goal names the record."""
        if not docs:
            return []
        caller, home = await self._operate("GET", "/caller", Caller), Home.locate()
        is_here = home.has_served and home.own_address(COORDINATOR) == self._url
        if not is_here or home.others(READER):
            from reachnet.sources.sending import Sender

            # A word that is no path here may be one of the network's collections.
            words = [each for each in map(str, docs) if is_collection_name(each)]
            located = [_existing(each, words) for each in docs]
            return await Sender(self._operate, caller, home.root).collections(located, {})
        if not caller.may("admin"):
            return collections_named(docs, caller)
        named = (await self._operate("GET", "/collections", Catalog)).named
        return [
            (await self._operate("POST", "/collections", dict[str, str], collection))["id"]
            for collection in collections_at([_existing(each, named) for each in docs], named)
        ]

    async def _operate(
        self, method: str, path: str, reply: type[T], body: BaseModel | None = None
    ) -> T:
        return await operate(self._agents, self._url, self._token, method, path, reply, body)


def _request(
    web: bool,
    follow: str,
    to: str | Sequence[str],
    formats: Format | Sequence[Format],
    template: Templates,
) -> GoalRequest:
    from reachnet.reports.loading import load_template

    look = load_template([Path(each) for each in _listed(template)])
    try:
        return GoalRequest(
            web=web, follows=follow, to=_listed(to), formats=_listed(formats), template=look
        )
    except ValidationError as error:
        raise UsageError(f"{explain(error)}.") from error


def _listed(stated: Any) -> list[Any]:
    """An option that takes several values takes one alone too."""
    return [stated] if isinstance(stated, str | Path) else list(stated)


def _existing(stated: Location, names: Collection[str]) -> Location:
    location = locate(stated, names)
    if isinstance(location, Path) and not location.exists():
        raise UsageError(
            f"{stated} does not exist. Give a folder, a file, a URL or a collection's name."
        )
    return location
