"""Plans a goal: a model proposes or the router chooses, and code validates either way."""

from collections.abc import Sequence

from pydantic import ValidationError

from reachnet.a2a.content import Content
from reachnet.contracts.base import explain
from reachnet.contracts.delivery import MAX_CHANNELS, DeliveryRequest
from reachnet.contracts.intent import Intent
from reachnet.contracts.plan import REPORT_KINDS, Plan
from reachnet.contracts.ruling import Ruling
from reachnet.errors import NodeError, RunError, UsageError
from reachnet.models.chat import ChatModel
from reachnet.models.prompt import Prompt, instructions
from reachnet.nodes.context import CallContext
from reachnet.reports.formats import require_publishable
from reachnet.routing.candidate import Candidate
from reachnet.routing.router import Router
from reachnet.runtime import Runtime
from reachnet.standards.catalog import precedence_of
from reachnet_coordinator.choice import Choice
from reachnet_coordinator.criteria import hold_to_standards
from reachnet_coordinator.delivering import with_deliveries
from reachnet_coordinator.dispatch import Dispatcher
from reachnet_coordinator.following import FollowUps
from reachnet_coordinator.intent import asks_how, read_intent
from reachnet_coordinator.journal import Briefing, Goal
from reachnet_coordinator.memory.service import Memories
from reachnet_coordinator.memory.tailoring import Tailor
from reachnet_coordinator.offers import offer_of
from reachnet_coordinator.planning import (
    RESEARCH,
    Item,
    UngroundedAction,
    anchor,
    build_plan,
    proposal_model,
    refine_intent,
    require_grounded,
)
from reachnet_coordinator.registry import KnownAgent, Registry
from reachnet_coordinator.resending import deliveries_alone
from reachnet_coordinator.staffing import Staffing, first_choice
from reachnet_coordinator.subtask_ids import with_free_ids
from reachnet_coordinator.terms import Terms

_MAX_QUESTIONS = 3


class Planner:
    def __init__(
        self, runtime: Runtime, registry: Registry, dispatcher: Dispatcher, memories: Memories
    ) -> None:
        self.tailor = Tailor(memories)
        self.follow_ups = FollowUps(runtime, memories.nodes, registry)
        self._memories = memories
        self._registry = registry
        self._dispatcher = dispatcher
        self._limits = runtime.settings.limits
        self._audit = runtime.audit
        self._has_default_sources = bool(runtime.settings.docs)
        self._chat = ChatModel.configured(runtime)
        self._router = Router(runtime, runtime.settings.routing.rules)
        self._choice = Choice(runtime, dispatcher, self.follow_ups, self._router)
        self._staffing = Staffing(runtime, registry, self._router, self._offer)

    async def brief(self, goal: Goal, context: CallContext) -> Briefing:
        agents = list((await self._registry.agents()).values())
        await self._staffing.prepare(goal, agents)
        channels = list(dict.fromkeys(goal.to))
        sender = await self._sender_for(channels, agents, context) if channels else ""
        if goal.published:
            return await self._recorded(deliveries_alone(goal, channels, sender), goal, context)
        briefing = await self.tailor.fit(await self._brief(goal, agents, context), goal, context)
        await self._memories.traces.note(goal.user, goal.id, briefing.intent.memories)
        await require_publishable(briefing.formats, goal.text, goal.template)
        intent, standards = hold_to_standards(briefing.intent, goal.standards)
        staffed = await self._staffing.staff(goal, briefing.plan, agents, context)
        briefing = Briefing(
            intent=intent,
            plan=with_deliveries(staffed, channels, sender) if channels else staffed,
            formats=briefing.formats,
            rulings=briefing.rulings,
            standards=standards,
            precedence=precedence_of(goal.standards),
        )
        return await self._recorded(briefing, goal, context)

    async def _recorded(self, briefing: Briefing, goal: Goal, context: CallContext) -> Briefing:
        plan = briefing.plan.model_dump(mode="json")
        await self._audit.record("plan", goal.id, once=str(plan), result=plan, **context.parties)
        return briefing

    async def _sender_for(
        self, channels: list[str], agents: Sequence[KnownAgent], context: CallContext
    ) -> str:
        """It is asked to check the channels, since only it need hold their secrets."""
        if len(channels) > MAX_CHANNELS:
            raise UsageError(f"Too many channels are named. Name at most {MAX_CHANNELS}.")
        sender = first_choice("publish", agents)
        content = Content.of(DeliveryRequest(channels=channels))
        reply = await self._dispatcher.send("channels", sender, content, context, Terms("deliver"))
        if reply.failure:
            raise (UsageError if reply.ending == "rejected" else RunError)(reply.failure)
        return sender

    async def _brief(
        self, goal: Goal, agents: Sequence[KnownAgent], context: CallContext
    ) -> Briefing:
        intent = read_intent(goal.text)
        rulings = []
        is_report = goal.names_documents or bool(goal.agents) or self._bars_actions(goal)
        if not is_report and (last := await self._choice.follow_up(goal, agents, context)):
            item = Item(id="act", agent=last, instruction=goal.text)
            return Briefing(intent=intent, plan=_plan_of([item], agents))
        if self._chat:
            try:
                return await self._by_model(self._chat, goal, intent, agents, context)
            except NodeError as error:
                if error.code != "invalid_result":
                    raise
                reason = f"Planned by rules instead. {error}"
                rulings = [
                    Ruling(kind="plan", standard="plan_valid", decision="degrade", reason=reason)
                ]
        worker = None if is_report else await self._choice.agent_for(goal, agents, context)
        item = Item(
            id="act" if worker else RESEARCH, agent=worker or RESEARCH, instruction=goal.text
        )
        plan = _plan_of([item], agents)
        return Briefing(intent=intent, plan=plan, rulings=rulings)

    def _bars_actions(self, goal: Goal) -> bool:
        # To ask how a thing is done is not to ask for it to be done.
        is_how_to = (goal.has_documents or self._has_default_sources) and asks_how(goal.text)
        return goal.report_only or is_how_to

    async def _by_model(
        self,
        chat: ChatModel,
        goal: Goal,
        intent: Intent,
        agents: Sequence[KnownAgent],
        context: CallContext,
    ) -> Briefing:
        workers = [self._offer(a) for a in agents if a.acts and not self._bars_actions(goal)]
        form = proposal_model([RESEARCH, *(worker.name for worker in workers)])
        limit = self._limits.digest_characters
        shown = {f"agent {worker.name}": _describe(worker)[:limit] for worker in workers}
        shown["goal"] = goal.text
        for question in range(_MAX_QUESTIONS + 1):
            if question:
                asking = f"No sound plan was found: {shown['problem']}. How should it be split?"
                shown["guidance"] = context.ask(f"plan:{question}", asking)
            for iteration in range(self._limits.max_iterations):
                prompt = Prompt(instructions(__package__, "plan"), dict(shown))
                proposal = await chat.ask(prompt, form, context, f"plan:{question}:{iteration}")
                outline = anchor(with_free_ids(proposal.subtasks), goal.text, goal.names_documents)
                try:
                    require_grounded(outline, f"{goal.text} {shown.get('guidance', '')}")
                    plan = _plan_of(outline, agents)
                    return Briefing(intent=refine_intent(intent, proposal), plan=plan)
                except ValidationError as error:
                    shown["problem"] = explain(error)
                except UngroundedAction as error:
                    shown["problem"] = str(error)
        raise RunError(f"No sound plan was found: {shown['problem']}. Split the goal yourself.")

    def _offer(self, agent: KnownAgent) -> Candidate:
        return offer_of(agent, self._dispatcher.success_rate(agent))


def _plan_of(outline: Sequence[Item], agents: Sequence[KnownAgent]) -> Plan:
    kinds = REPORT_KINDS if any(item.agent == RESEARCH for item in outline) else ()
    return build_plan(outline, {kind: first_choice(kind, agents) for kind in kinds})


def _describe(worker: Candidate) -> str:
    return "\n".join([worker.description, *worker.examples])
