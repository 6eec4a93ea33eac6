"""Chooses who does each subtask, and who stands in if that agent lets it down."""

from collections.abc import Callable, Sequence

from reachnet.contracts.plan import Kind, Plan, Subtask
from reachnet.errors import RunError, UsageError
from reachnet.nodes.context import CallContext
from reachnet.routing.candidate import Candidate
from reachnet.routing.router import Router
from reachnet.runtime import Runtime
from reachnet_coordinator.journal import Goal
from reachnet_coordinator.outsiders.clearance import Clearance
from reachnet_coordinator.ranking import ranked
from reachnet_coordinator.registry import KnownAgent, Registry
from reachnet_coordinator.terms import ROLES

MAX_AGENTS_IN_ROLE = 5
MAX_RESERVES = 2

# A reviewer offers `check` too, and its opinion must never stand in for the mechanical checks.
_OF_FULL_QA = "verify_claims"


def able_to(kind: Kind, agents: Sequence[KnownAgent]) -> list[KnownAgent]:
    """Those of this home that offer it, the built-in one first."""
    able = [agent for agent in agents if agent.local and kind in agent.skills]
    return sorted(able, key=lambda agent: agent.name != ROLES[kind])


def first_choice(kind: Kind, agents: Sequence[KnownAgent]) -> str:
    if able := able_to(kind, agents):
        return able[0].name
    raise RunError(
        f"No agent on this home offers the skill '{kind}'. "
        "Start one with `reach serve`, or the whole network with `reach up`."
    )


class Staffing:
    def __init__(
        self,
        runtime: Runtime,
        registry: Registry,
        router: Router,
        offer: Callable[[KnownAgent], Candidate],
    ) -> None:
        self._runtime = runtime
        self._registry = registry
        self._router = router
        self._offer = offer

    async def prepare(self, goal: Goal, agents: Sequence[KnownAgent]) -> None:
        """Reads the agents' records, and refuses a goal that names one which may not serve it."""
        await self._registry.records.refresh()
        outside = {agent.name: agent for agent in agents if not agent.local}
        for kind, role in ROLES.items():
            names = list(dict.fromkeys(goal.agents.get(role, ())))
            most = 1 if kind == "publish" else MAX_AGENTS_IN_ROLE
            if len(names) > most:
                raise UsageError(f"Too many agents are named for {role}. Name at most {most}.")
            able = [agent.name for agent in able_to(kind, agents)]
            for name in names:
                if name in outside and (kind != "check" or kind in outside[name].skills):
                    (await Clearance.of(goal, self._runtime)).require(outside[name], role)
                elif name not in able:
                    able += [each.name for each in outside.values() if role in each.grants]
                    raise UsageError(
                        f"No usable agent is named {name[:80]!r} and offers the skill '{kind}'. "
                        f"For {role}, choose from: {', '.join(able) or 'none'}."
                    )

    async def staff(
        self, goal: Goal, plan: Plan, agents: Sequence[KnownAgent], context: CallContext
    ) -> Plan:
        outside = {agent.name for agent in agents if not agent.local}
        subtasks = []
        for subtask in plan.subtasks:
            if subtask.kind == "act":
                working, reserves = await self._for_action(subtask, agents, context)
            else:
                working, reserves = await self._for_stage(subtask, goal, agents)
            reserves = reserves[:MAX_RESERVES]
            if not reserves:
                await self._registry.expect_running(working[0])
            outsiders = [name for name in (*working, *reserves) if name in outside]
            has_leads = subtask.kind == "research" and outsiders
            readers = [name for name in (*working, *reserves) if name not in outside]
            fields = {
                "agent": working[0],
                "others": working[1:],
                "reserves": reserves,
                "outsiders": outsiders,
                "reader": [*readers, subtask.agent][0] if has_leads else "",
            }
            subtasks.append(subtask.model_copy(update=fields))
        return Plan(subtasks=subtasks)

    async def _for_stage(
        self, subtask: Subtask, goal: Goal, agents: Sequence[KnownAgent]
    ) -> tuple[list[str], list[str]]:
        kind, role = subtask.kind, ROLES[subtask.kind]
        offering = (agent for agent in agents if kind in agent.skills or role in agent.grants)
        running = list(filter(self._registry.is_running, offering))
        at_home = self._ranked(
            [a for a in able_to(kind, running) if kind != "check" or _OF_FULL_QA in a.skills]
        )
        working = list(goal.agents.get(role, ()))
        # Reviewers join the agent that runs the mechanical checks, and never replace it.
        if kind == "check" or not working:
            working.insert(0, at_home[0] if at_home else subtask.agent)
        granted = [agent for agent in running if role in agent.grants and kind != "check"]
        if granted:
            clearance = await Clearance.of(goal, self._runtime)
            granted = [agent for agent in granted if not clearance.obstacle(agent, role)]
        outside = [] if goal.report_only else self._ranked(granted)
        return list(dict.fromkeys(working)), [n for n in at_home + outside if n not in working]

    async def _for_action(
        self, subtask: Subtask, agents: Sequence[KnownAgent], context: CallContext
    ) -> tuple[list[str], list[str]]:
        chosen = next(agent for agent in agents if agent.name == subtask.agent)
        # What was meant for this home stays here, and so do the results of earlier actions.
        stays_home = chosen.local or bool(subtask.needs)
        rest = [
            agent
            for agent in agents
            if agent.acts and agent is not chosen and self._registry.is_running(agent)
            if agent.local or (not stays_home and _owner(agent) in ("", _owner(chosen)))
        ]
        twins = [agent for agent in rest if _offers_the_same(agent, chosen)]
        is_up = self._registry.is_running(chosen) or not twins
        first, *reserves = self._ranked([chosen] * is_up + twins)
        others = [self._offer(agent) for agent in rest if agent not in twins]
        while others and len(reserves) < MAX_RESERVES:
            call_id = f"reserve:{subtask.id}:{len(reserves)}"
            route = await self._router.route(subtask.instruction, others, context, call_id)
            if not route.node:
                break
            reserves.append(route.node)
            others = [each for each in others if each.name != route.node]
        return [first], reserves

    def _ranked(self, agents: Sequence[KnownAgent]) -> list[str]:
        if len(agents) < 2:
            return [agent.name for agent in agents]
        forms = {agent.name: self._registry.records.form_of(agent.name) for agent in agents}
        return ranked(list(forms), forms)


def _owner(agent: KnownAgent) -> str:
    """Who registered it, if not the operator. A copied card must not inherit another's work."""
    return agent.enrolment.owner if agent.enrolment else ""


def _offers_the_same(one: KnownAgent, other: KnownAgent) -> bool:
    """An id alone will not do, since strangers share such ones as "chat"."""
    offers = [
        (agent.card.description, {(skill.id, skill.description) for skill in agent.card.skills})
        for agent in (one, other)
    ]
    return offers[0] == offers[1]
