"""An agent's card as the router's candidates."""

from collections.abc import Sequence

from reachnet.routing.candidate import Candidate
from reachnet.routing.signs import identifiers_for
from reachnet.routing.tags import candidate_of
from reachnet_coordinator.registry import KnownAgent


def skills_of(agent: KnownAgent) -> list[Candidate]:
    return [candidate_of(skill, agent.local) for skill in agent.card.skills]


def offer_of(agent: KnownAgent, success_rate: float = 1.0) -> Candidate:
    skills = skills_of(agent)
    patterns = dict.fromkeys(pattern for skill in skills for pattern in skill.patterns.values())
    return Candidate(
        name=agent.name,
        description=agent.card.description,
        examples=[text for skill in skills for text in (skill.description, *skill.examples)],
        triggers=[trigger for skill in skills for trigger in skill.triggers],
        patterns={str(number): pattern for number, pattern in enumerate(patterns)},
        values=list(dict.fromkeys(value for skill in skills for value in skill.values)),
        success_rate=success_rate,
    )


def identifiers_in(text: str, agent: KnownAgent) -> list[tuple[str, str]]:
    """Those that fit a pattern of the agent's, each with its parameter."""
    found = (each for skill in skills_of(agent) for each in identifiers_for(skill, text))
    return list(dict.fromkeys(found))


def owners_of(text: str, agents: Sequence[KnownAgent]) -> list[KnownAgent]:
    return [agent for agent in agents if agent.acts and identifiers_in(text, agent)]
