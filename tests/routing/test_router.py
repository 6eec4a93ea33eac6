import json
import threading

import pytest

from reachnet.errors import BudgetError, NodeError
from reachnet.routing.candidate import Candidate
from reachnet.routing.classifier import Classifier
from reachnet.routing.router import Router
from reachnet.settings import Rule
from tests.support.tasks import new_context

CANDIDATES = [Candidate(name=name, description="", triggers=[f"use {name}"]) for name in "ab"]


class Picking:
    def __init__(self, answer: str | Exception | None) -> None:
        self.answer = answer
        self.asked = 0

    async def pick(self, request, candidates, context, call_id):
        self.asked += 1
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer


@pytest.fixture
def suiting(monkeypatch):
    """Sets what the classifier says, and returns the threads on which it was asked."""

    def say(*suitabilities: float) -> list[threading.Thread]:
        threads = []
        monkeypatch.setattr(
            Classifier,
            "suitabilities",
            lambda *_: threads.append(threading.current_thread()) or list(suitabilities),
        )
        return threads

    return say


async def routed(router: Router, request: str = "do it", candidates=CANDIDATES):
    route = await router.route(request, candidates, new_context(), "1")
    return route.node, route.by


async def test_a_rule_outranks_a_trigger_and_neither_needs_the_classifier(runtime, suiting):
    threads = suiting(9, 0)
    router = Router(runtime, [Rule(trigger="urgent", target="a")])
    assert await routed(router, "use b") == ("b", "rule")
    assert await routed(router, "urgent: use b") == ("a", "rule")
    assert not threads


async def test_of_two_triggered_candidates_the_working_one_is_chosen(runtime, suiting):
    suiting(9, -9)
    failing = CANDIDATES[0].model_copy(update={"success_rate": 0.1})
    offered = [failing, CANDIDATES[1]]
    assert await routed(Router(runtime), "use a, use b", offered) == ("b", "rule")


async def test_a_sure_classifier_runs_off_the_loop_and_asks_no_model(runtime, suiting):
    threads, picker = suiting(9, -5), Picking("b")
    assert await routed(Router(runtime, picker=picker)) == ("a", "classifier")
    assert not picker.asked
    assert threads[0] is not threading.current_thread()


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ("b", ("b", "model")),
        (None, (None, "model")),
        ("not on offer", ("a", "classifier")),
        (NodeError("unavailable", "It is down."), ("a", "classifier")),
    ],
)
async def test_when_unsure_a_usable_pick_decides(runtime, suiting, answer, outcome):
    suiting(3, 2.9)
    assert await routed(Router(runtime, picker=Picking(answer))) == outcome


async def test_a_spent_budget_is_not_hidden(runtime, suiting):
    suiting(3, 2.9)
    with pytest.raises(BudgetError):
        await routed(Router(runtime, picker=Picking(BudgetError("Spent."))))


async def test_nothing_fits_when_nothing_is_offered_or_asked(runtime, suiting):
    suiting(9, 9)
    assert await routed(Router(runtime), candidates=[]) == (None, "classifier")
    assert await routed(Router(runtime), " ") == (None, "classifier")


async def test_the_choice_is_audited(runtime):
    context = new_context()
    await Router(runtime).route("use b", CANDIDATES, context, "step-1")
    [record] = map(json.loads, await runtime.audit.read(context.goal))
    expected = {"event": "route", "call": "step-1", "node": "b", "by": "rule"}
    assert record["arguments"] == {"request": "use b"}
    assert expected.items() <= record.items()


LOOKUP = Candidate(
    name="order_status",
    description="Looks up an order.",
    cannot="Cancel or refund an order, or say why it is late. 不能退款。",
    triggers=["order", "订单"],
)


@pytest.mark.parametrize(
    "request_text",
    [
        "Cancel order 7",
        "Please refund my order",
        "I'd like to cancel order 7",
        "退款订单 7",
        "我要退款，订单 7",
    ],
)
async def test_cannot_outranks_rules_triggers_and_the_classifier(runtime, suiting, request_text):
    suiting(9)
    router = Router(runtime, [Rule(trigger="order", target="order_status")])
    chain = Candidate(name="chain", description="", triggers=LOOKUP.triggers, parts=[LOOKUP])
    for candidate in (LOOKUP, chain):
        assert await routed(router, request_text, [candidate]) == (None, "rule")


@pytest.mark.parametrize("request_text", ["Order 7, please", "Why is order 7 not here?"])
async def test_other_words_of_cannot_rule_nothing_out(runtime, request_text):
    assert await routed(Router(runtime), request_text, [LOOKUP]) == ("order_status", "rule")


@pytest.mark.parametrize(("name", "node"), [("cancel_order", "cancel_order"), ("notify", None)])
async def test_a_distant_second_stands_in_only_if_it_claims_the_verb(runtime, suiting, name, node):
    suiting(9, 2)
    offered = [LOOKUP, Candidate(name=name, description="")]
    assert await routed(Router(runtime), "Cancel order 7", offered) == (node, "classifier")
