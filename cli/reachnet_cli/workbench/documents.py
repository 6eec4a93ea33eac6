"""Goals, search and verification, over the documents that the operator named."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from reachnet.a2a.content import Content, File
from reachnet.api.events import Event, GoalEvents
from reachnet.contracts.base import JsonObject
from reachnet.contracts.goal import GoalRequest
from reachnet.contracts.searching import (
    MAX_PASSAGES,
    MAX_QUERY_CHARACTERS,
    SearchRequest,
    SearchResults,
)
from reachnet.contracts.verification import DocumentRequest, Verification
from reachnet.errors import UsageError
from reachnet.sources.choosing import Location
from reachnet_cli.asking import ask
from reachnet_cli.connection import Connection
from reachnet_cli.goals import pursue
from reachnet_cli.workbench.access import Access
from reachnet_cli.workbench.server import Arguments, Report, Tool, typed_tool
from reachnet_cli.workbench.tasks import Tasks


@dataclass(frozen=True)
class Allowance:
    docs: Sequence[Location]
    web: bool
    delegate: bool


class Goal(Arguments):
    goal: str = Field(min_length=1, description="A question or a request, in English or Chinese.")


class Query(Arguments):
    query: str = Field(min_length=1, max_length=MAX_QUERY_CHARACTERS)
    limit: int = Field(10, ge=1, le=MAX_PASSAGES, description="How many passages.")


class Text(Arguments):
    text: str = Field(min_length=1, description="The text itself, plain or Markdown.")
    strict: bool = Field(False, description="Also fail sentences too loose to be published.")


class Documents:
    def __init__(
        self, connection: Connection, access: Access, allowance: Allowance, tasks: Tasks
    ) -> None:
        self._connection = connection
        self._access = access
        self._allowance = allowance
        self._tasks = tasks

    def tools(self) -> list[Tool]:
        return [
            typed_tool(self.run_goal, Goal, read_only=not self._allowance.delegate),
            typed_tool(self.search, Query, read_only=True),
            typed_tool(self.verify, Text, read_only=True),
        ]

    async def run_goal(self, asked: Goal, report: Report) -> JsonObject:
        """Answer a question, or write a report, from the operator's documents. Every sentence is
        checked and cited. The state is no_evidence if they do not answer it."""
        allowance = self._allowance
        collections = await self._collections(required=not (allowance.web or allowance.delegate))
        if allowance.delegate and not allowance.docs:
            collections = []  # A goal that names documents is never routed to a worker.
        reports: list[asyncio.Future[None]] = []

        def tell(event: Event) -> None:
            if event.type == "step":
                message = f"{event.step.subtask}: {event.step.state}"
                reports.append(asyncio.ensure_future(report(message)))

        coordinator, events = await self._connection.local(), GoalEvents(tell)
        request = GoalRequest(
            collections=collections, web=allowance.web, report_only=not allowance.delegate
        )
        try:
            task = await pursue(self._connection, coordinator, asked.goal, request, events)
        finally:
            await asyncio.gather(*reports, return_exceptions=True)
        return self._tasks.keep(coordinator, task)

    async def search(self, asked: Query, _: Report) -> JsonObject:
        """Rank the passages of the operator's documents, with exact quotes and their places."""
        collections = await self._collections()
        request = SearchRequest(queries=[asked.query], limit=asked.limit, collections=collections)
        research = await self._connection.local("research")
        [result] = (await ask(self._connection, research, request, SearchResults)).results
        unshown = {"sentences", "depths"}
        return result.model_dump(mode="json", exclude={"passages": {"__all__": unshown}})

    async def verify(self, asked: Text, _: Report) -> JsonObject:
        """Check each sentence of a text against the operator's documents: supported, unsupported
        or contradicted, with the closest quote."""
        file, collections = File("text.md", asked.text.encode()), await self._collections()
        request = DocumentRequest(document=file.name, collections=collections, strict=asked.strict)
        qa, content = await self._connection.local("qa"), Content.of(request, files=[file])
        return (await ask(self._connection, qa, content, Verification)).model_dump(mode="json")

    async def _collections(self, required: bool = True) -> list[str]:
        collections = await self._access.collections()
        if required and not collections:
            raise UsageError("There are no documents. The operator gives them with --docs.")
        return collections
