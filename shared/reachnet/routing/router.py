"""Routes a request: by rules, then by the classifier, then, if that is unsure, by a model."""

import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

from anyio import to_thread
from pydantic_core import to_json

from reachnet.contracts.base import JsonObject
from reachnet.errors import NodeError
from reachnet.nodes.context import CallContext
from reachnet.routing.candidate import Candidate, Picker, Route
from reachnet.routing.courtesy import discounted_if_small_talk
from reachnet.routing.decision import (
    Score,
    decide,
    is_failing,
    picked_route,
    scores_of,
    settle_by_text,
    shortlist,
    still_open,
)
from reachnet.routing.deeds import rules_out
from reachnet.routing.rules import matching_rules, triggered
from reachnet.routing.signs import with_signs
from reachnet.routing.verbs import claims, verb_of
from reachnet.settings import Rule
from reachnet.text.mood import asks_how_it_stands, is_inquiry

if TYPE_CHECKING:  # Slow to import, and `choose` has no need of it.
    from reachnet.runtime import Runtime

_RATES = {"__all__": {"success_rate"}}
_log = logging.getLogger(__name__)

Pick = Callable[[Sequence[Candidate]], Awaitable[str | None]]


class Router:
    def __init__(
        self, runtime: "Runtime", rules: Sequence[Rule] = (), picker: Picker | None = None
    ) -> None:
        self._audit = runtime.audit
        self._rules = rules
        self._picker = picker

    async def route(
        self, request: str, candidates: Sequence[Candidate], context: CallContext, call_id: str
    ) -> Route:
        picker, started = self._picker, time.perf_counter()
        pick = (lambda few: picker.pick(request, few, context, call_id)) if picker else None
        route = await choose(request, candidates, self._rules, pick)
        fields: JsonObject = {
            **context.parties,
            **route.model_dump(),
            "call": call_id,
            "arguments": {"request": request},
            "result": route.model_dump(),
            "seconds": round(time.perf_counter() - started, 4),
            "candidates": len(candidates),
            # For a replay. Success rates change with each call, so they stay out of the exhibit.
            "exhibit": self._audit.exhibit(to_json(list(candidates), exclude=_RATES).decode()),
            "failing": [each.name for each in candidates if is_failing(each)],
        }
        once = f"{context.task}:{call_id}:{route.node}:{request}"
        self._audit.write("route", context.goal, fields, once, context.withheld)
        return route


async def choose(
    request: str, candidates: Sequence[Candidate], stated: Sequence[Rule], pick: Pick | None
) -> Route:
    """The choice alone, with nothing recorded."""
    if not all(each.answers for each in candidates) and is_inquiry(request):
        candidates = [each for each in candidates if each.answers]
    if not candidates or not request.strip():
        return decide([])
    # 退款了吗 opens with a verb, and does not ask for it to be done.
    verb = "" if asks_how_it_stands(request) else verb_of(request)
    ruled_out = {each.name for each in candidates if verb and rules_out(request, each)}
    able = [each for each in candidates if each.name not in ruled_out]
    if not able:
        return Route(node=None, confidence=1.0, by="rule")
    rules = matching_rules(request, stated, able)
    named = triggered(request, able)
    if settled := settle_by_text(rules, named, candidates):
        return settled
    # One that is ruled out sets the bar for the rest, which its exclusions must not lower.
    bare = {"cannot": "", "avoid_when": ""}
    scored = [c.model_copy(update=bare) if c.name in ruled_out else c for c in candidates]
    # Unlike asyncio's, this thread does not hold up an exit while it downloads a model.
    scores = await to_thread.run_sync(_classify, request, scored, abandon_on_cancel=True)
    scores = discounted_if_small_talk(request, with_signs(request, scores))
    if ruled_out:
        claiming = [each.name for each in able if claims(each, verb)]
        called_for = {*claiming, *named, *(rule.target for rule in rules)}
        scores = still_open(scores, ruled_out, called_for)
    route = decide(scores, rules, named)
    few = shortlist(route, scores)
    if not few or pick is None:
        return route
    try:
        picked = await pick(few)
    except NodeError as error:
        _log.warning("The classifier's choice stands, since the model gave none. %s", error)
        return route
    offered = picked is None or any(candidate.name == picked for candidate in few)
    return picked_route(picked, scores) if offered else route


def _classify(request: str, candidates: Sequence[Candidate]) -> list[Score]:
    # Imported here, off the event loop, and never for a request that a rule settles.
    from reachnet.routing.classifier import shipped_classifier

    return scores_of(candidates, shipped_classifier().suitabilities(request, candidates))
