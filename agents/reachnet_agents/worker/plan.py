"""The steps that serve a request, before their arguments are known."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from reachnet.contracts.base import JsonObject
from reachnet_agents.worker.arguments.listing import mentions_identifier, one_for_each
from reachnet_agents.worker.repertoire import Repertoire


@dataclass(frozen=True)
class Wish:
    """A part of the request, and the skill or procedure that serves it."""

    offer: str
    text: str
    is_later: bool = False


@dataclass(frozen=True)
class Step:
    id: str
    skill: str
    text: str
    follows: bool
    """It may run only if every earlier step completed."""
    is_chained: bool
    """It continues a procedure."""
    bound: JsonObject
    """The arguments that its procedure sets."""


@dataclass(frozen=True)
class Plan:
    steps: list[Step]
    given: JsonObject = field(default_factory=dict)
    """The arguments of the data part."""
    forbidden: list[str] = field(default_factory=list)
    unfit: list[str] = field(default_factory=list)
    """The clauses that nothing serves."""
    falls_short: bool = False
    """One of those asks for something, and the caller has not agreed to go without it."""
    is_named: bool = False
    """The data part named the skill, so the words beside it only give values."""


def steps_for(
    wishes: Sequence[Wish], repertoire: Repertoire, given: JsonObject, banned: Collection[str] = ()
) -> list[Step]:
    steps: list[Step] = []
    for offer, taken in _rounds(_one_for_each_agent(wishes, repertoire), repertoire, given):
        for number, step in enumerate(repertoire.steps(offer)):
            wish = taken[min(number, len(taken) - 1)]
            if step.skill not in banned or step.skill == wish.offer:
                call_id, follows = f"step:{len(steps) + 1}", number > 0 or wish.is_later
                steps.append(
                    Step(call_id, step.skill, wish.text, follows, number > 0, step.arguments)
                )
    return steps


def _rounds(
    wishes: Sequence[Wish], repertoire: Repertoire, given: JsonObject
) -> Iterator[tuple[str, list[Wish]]]:
    """Each run of a skill or procedure, with its wishes. It runs once for each thing listed.

    Wishes that spell out a procedure run as that procedure, each step with its own words.
    """
    while wishes:
        procedure = _procedure_at_start(wishes, repertoire)
        count = len(repertoire.steps(procedure)) if procedure else 1
        first, *rest = wishes[:count]
        offer = procedure or first.offer
        settled = {*given, *repertoire.steps(offer)[0].arguments}
        parameters = [p for p in repertoire.all_parameters(first.offer) if p.name not in settled]
        texts = one_for_each(parameters, first.text)
        if texts[1:] and any(mentions_identifier(parameters, wish.text) for wish in rest):
            # In "check A and B, and notify the customer of A", the second wish is not for each.
            yield from ((first.offer, [replace(first, text=text)]) for text in texts)
            wishes = wishes[1:]
        else:
            yield from ((offer, [replace(first, text=text), *rest]) for text in texts)
            wishes = wishes[count:]


def _one_for_each_agent(wishes: Sequence[Wish], repertoire: Repertoire) -> list[Wish]:
    """Another agent gets neighbouring clauses together, since one may refer to the other."""
    joined: list[Wish] = []
    for offer, group in groupby(wishes, lambda wish: wish.offer):
        run = list(group)
        text = "; ".join(wish.text for wish in run)
        joined += [replace(run[0], text=text)] if repertoire.is_agent(offer) else run
    return joined


def _procedure_at_start(wishes: Sequence[Wish], repertoire: Repertoire) -> str | None:
    offers = [wish.offer for wish in wishes]
    chains = {name: repertoire.skills(name) for name in repertoire.declared}
    fitting = [
        name for name, chain in chains.items() if chain[1:] and chain == offers[: len(chain)]
    ]
    # Procedures with the same skills differ in their arguments, and nothing says which is meant.
    return fitting[0] if len(fitting) == 1 else None
