"""Turns the steps of a goal that worked into a procedure whose arguments are parameters."""

from collections.abc import Iterator, Sequence

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject
from reachnet.contracts.procedure import SavedProcedure, SavedStep, SaveRequest
from reachnet.errors import UsageError
from reachnet.skills.agentfile import checked_name
from reachnet.text.phrases import name_words
from reachnet_agents.worker.arguments.earlier import Earlier
from reachnet_agents.worker.repertoire import Repertoire

_DEPTH = 3


def generalize(request: SaveRequest, repertoire: Repertoire) -> SavedProcedure:
    """None of the goal's own values is kept, since the card is public and serves every user."""
    _check_words(request, repertoire)
    ran = [s for s in request.steps if s.node in repertoire.nodes and s.state == "completed"]
    if not ran:
        raise UsageError("The goal ran no skill, so there is nothing to save.")
    skills = _one_round([step.node for step in ran])
    if len(skills) > repertoire.agent.max_iterations:
        raise UsageError("The goal ran more skills than agent.max_iterations allows a procedure.")
    calls = [(step.node, Earlier.of(step)) for step in ran[: len(skills)]]
    steps = [
        SavedStep(skill=skill, arguments=_bound(skill, call, calls[:number], repertoire))
        for number, (skill, call) in enumerate(calls)
    ]
    parameters = (
        parameter.name
        for step in steps
        for parameter in repertoire.parameters[step.skill]
        if parameter.name not in step.arguments
    )
    return SavedProcedure(
        agent=repertoire.agent.name,
        steps=steps,
        parameters=list(dict.fromkeys(parameters)),
        **request.model_dump(exclude={"steps"}),
    )


def _check_words(request: SaveRequest, repertoire: Repertoire) -> None:
    try:
        checked_name(request.name)
    except ValueError as error:
        raise UsageError(f"That cannot be a procedure's name: {error}.") from error
    for words in map(name_words, [request.name, *request.triggers]):
        if not words:
            raise UsageError("A name or a trigger must hold a letter or a digit.")
        spoken = " ".join(words)
        for offer in repertoire.offers.values():
            # "refund" would take every request that was meant for refund_order.
            is_part = f" {spoken} " in f" {' '.join(name_words(offer.name))} "
            if is_part or words in map(name_words, offer.triggers):
                raise UsageError(f"{spoken!r} already leads to {offer.name}. Choose other words.")


def _one_round(skills: list[str]) -> list[str]:
    """A goal that did the same for two orders is one procedure, which runs once for each."""
    rounds = (skills[:length] for length in range(1, len(skills) + 1))
    return next(first for first in rounds if first * (len(skills) // len(first)) == skills)


def _bound(
    skill: str, call: Earlier, before: Sequence[tuple[str, Earlier]], repertoire: Repertoire
) -> JsonObject:
    arguments = call.arguments if isinstance(call.arguments, dict) else {}
    passed_on = [
        value
        for _, earlier in before
        if isinstance(earlier.arguments, dict)
        for value in earlier.arguments.values()
    ]
    declared = [
        step.arguments
        for procedure in repertoire.declared.values()
        for step in procedure.steps
        if step.skill == skill
    ]
    bound: JsonObject = {}
    takes = {parameter.name for parameter in repertoire.parameters[skill]}
    for name, value in arguments.items():
        if takes and name not in takes:
            continue  # A channel records what it sent, which is more than it takes.
        references = (
            f"{{{earlier_skill}.{'.'.join(path)}}}"
            for earlier_skill, earlier in reversed(before)
            for path in _paths_to(value, earlier.result)
            # A short value may be equal by chance, so its name must agree too.
            if path[-1] == name or (isinstance(value, str) and len(value) > 3)
        )
        if value not in passed_on and (reference := next(references, None)):
            bound[name] = reference
        elif any(name in fixed and fixed[name] == value for fixed in declared):
            bound[name] = value
    return bound


def _paths_to(wanted: JsonValue, value: JsonValue, depth: int = _DEPTH) -> Iterator[list[str]]:
    if depth and isinstance(value, dict | list):
        fields = value.items() if isinstance(value, dict) else enumerate(value)
        for key, item in fields:
            if str(key).replace("-", "_").replace("_", "").isalnum():
                below = [[]] if item == wanted else _paths_to(wanted, item, depth - 1)
                yield from ([str(key), *path] for path in below)
