"""With no model, chooses between an agent and a report."""

from collections.abc import Sequence

from reachnet.nodes.context import CallContext
from reachnet.routing.router import Router
from reachnet.routing.rules import matching_rules
from reachnet.runtime import Runtime
from reachnet.text.mood import mood_of
from reachnet.text.references import is_for_documents, only_looks_again
from reachnet_coordinator.contest import DocumentContest
from reachnet_coordinator.dispatch import Dispatcher
from reachnet_coordinator.following import FollowUps
from reachnet_coordinator.journal import Goal
from reachnet_coordinator.offers import offer_of, owners_of
from reachnet_coordinator.registry import KnownAgent


class Choice:
    """Each method gives an agent's name, or None for a report."""

    def __init__(
        self, runtime: Runtime, dispatcher: Dispatcher, follow_ups: FollowUps, router: Router
    ) -> None:
        self._contest = DocumentContest(dispatcher)
        self._dispatcher = dispatcher
        self._follow_ups = follow_ups
        self._router = router
        self._rules = runtime.settings.routing.rules
        self._has_default_sources = bool(runtime.settings.docs)

    async def follow_up(
        self, goal: Goal, agents: Sequence[KnownAgent], context: CallContext
    ) -> str | None:
        name = await self._follow_ups.worker_for(goal, agents, context)
        if not name or mood_of(goal.text) == "request" or only_looks_again(goal.text):
            return name
        if await self._follow_ups.is_aimed(goal, context):
            return name
        return await self._unless_answered(name, goal, agents, context, follows_up=True)

    async def agent_for(
        self, goal: Goal, agents: Sequence[KnownAgent], context: CallContext
    ) -> str | None:
        owners = [] if is_for_documents(goal.text) else owners_of(goal.text, agents)
        offers = [offer_of(a, self._dispatcher.success_rate(a)) for a in agents if a.acts]
        route = await self._router.route(goal.text, offers, context, "route")
        if route.by == "rule" and matching_rules(goal.text, self._rules, offers):
            return route.node
        if route.node is None:
            return owners[0].name if owners else None
        return await self._unless_answered(route.node, goal, agents, context)

    async def _unless_answered(
        self,
        name: str,
        goal: Goal,
        agents: Sequence[KnownAgent],
        context: CallContext,
        follows_up: bool = False,
    ) -> str | None:
        if not (goal.has_documents or self._has_default_sources):
            return name
        rival = next(agent for agent in agents if agent.name == name)
        is_lost = await self._contest.documents_win(goal, rival, agents, context, follows_up)
        return None if is_lost else name
