"""Routing as a node. Its answer is pocketed, so a task that resumes takes the same route."""

from collections.abc import Sequence
from dataclasses import replace

from reachnet.contracts.base import Contract
from reachnet.nodes.context import Call, CallContext, Meter
from reachnet.nodes.function import FunctionNode
from reachnet.routing.candidate import Candidate, Picker, Route
from reachnet.routing.router import Router
from reachnet.runtime import Runtime
from reachnet_agents.worker.repertoire import Repertoire, with_own_name

ROUTE_NODE = "worker:route"


class RouteRequest(Contract):
    text: str
    among: list[str]
    saved: list[Candidate] = []
    """Those of them that are saved procedures, as the task knows them."""


class PocketedRouter:
    def __init__(self, runtime: Runtime, repertoire: Repertoire, picker: Picker | None) -> None:
        self._executor = runtime.executor
        self._router = Router(runtime, runtime.settings.routing.rules, picker)
        self._repertoire = repertoire
        self._node = FunctionNode(
            ROUTE_NODE,
            self._route,
            RouteRequest,
            Route,
            description="Chooses the skill or procedure for one clause of a request.",
            idempotent=True,
            visibility="internal",
            timeout_seconds=repertoire.agent.timeout_seconds,
        )
        runtime.executor.grant([self._node])

    async def route(
        self, text: str, among: Sequence[Candidate], context: CallContext, call_id: str
    ) -> Route:
        saved = [offer for offer in among if offer.name not in self._repertoire.offers]
        request = RouteRequest(text=text, among=[offer.name for offer in among], saved=saved)
        return await self._executor.invoke(self._node, request, context, call_id)

    async def _route(self, request: RouteRequest, call: Call) -> Route:
        statistics = self._executor.statistics
        saved = {offer.name: with_own_name(offer) for offer in request.saved}
        offers = {**self._repertoire.spoken_offers, **saved}
        candidates = []
        for offer in (offers[name] for name in request.among):
            health = min(statistics[skill.name].success_rate for skill in offer.parts or [offer])
            is_ailing = health < 1
            candidates.append(
                offer.model_copy(update={"success_rate": health}) if is_ailing else offer
            )
        # A model's tokens are charged to this call, so that a replay counts them too.
        context = replace(call.context, meter=Meter(call.context.meter.left))
        try:
            return await self._router.route(request.text, candidates, context, f"{call.id}:pick")
        finally:
            call.charge(context.meter.spent)
