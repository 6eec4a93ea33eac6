"""A worker whose skills have no triggers, aliases or procedures."""

import json

import pytest

from reachnet.a2a.agent import Failed
from reachnet.a2a.content import Content
from reachnet.errors import UsageError
from reachnet.models.encoders.embedder import embed
from reachnet.models.encoders.weights import EncoderUnavailable
from reachnet.routing.classifier import EMBEDDERS
from reachnet.routing.decision import Score
from tests.support.skill_folders import needs_sandbox, write_skill
from tests.support.workers import ask, taking, write_agent

pytestmark = needs_sandbox

TICKET = {"type": "string", "pattern": r"^TCK-\d+$"}
TEXT = {"type": "string"}
PRIORITY = {"type": "string", "enum": ["low", "normal", "high"]}
WRITES = {"write_scope": ["desk"]}


@pytest.fixture
def desk(tmp_path, start):
    write_skill(
        tmp_path,
        "sys.exit(1) if arguments['ticket_id'] == 'TCK-0' else give({'state': 'open'})",
        "ticket_status",
        description="Looks up the state of one support ticket.",
        parameters=taking("ticket_id", ticket_id=TICKET),
    )
    write_skill(
        tmp_path,
        "give({'id': 'TCK-77'})",
        "create_ticket",
        description="Opens a new support ticket for a problem.",
        parameters=taking("title", title=TEXT, priority=PRIORITY | {"default": "normal"}),
        security=WRITES,
    )
    write_skill(
        tmp_path,
        folder="assign_ticket",
        description="Assigns a ticket to a team.",
        parameters=taking("ticket_id", "team", ticket_id=TICKET, team=TEXT),
        security=WRITES,
    )
    write_skill(
        tmp_path,
        folder="close_ticket",
        description="Closes a ticket that has been resolved.",
        parameters=taking("ticket_id", ticket_id=TICKET, reason=TEXT),
        security=WRITES,
    )
    return start(write_agent(tmp_path, "[scopes.desk]"))


@pytest.fixture
def encoders():
    try:
        for encoder in EMBEDDERS:
            embed(["ready"], encoder)
    except EncoderUnavailable as error:
        pytest.skip(str(error))


@pytest.fixture
def scores(monkeypatch):
    """The classifier's log-odds by skill. Any other skill does not fit."""
    stated = {}

    def classify(request, candidates):
        return [Score(candidate, stated.get(candidate.name, -9)) for candidate in candidates]

    monkeypatch.setattr("reachnet.routing.router._classify", classify)
    return stated


async def approve_all(task):
    while task.waiting.approvals:
        await task.decide()
    return [(node, *given.values()) for node, given in zip(task.nodes, task.inputs, strict=True)]


@pytest.mark.parametrize(
    ("request_text", "calls"),
    [
        ("What is the status of ticket TCK-12?", [("ticket_status", "TCK-12")]),
        ("Look up TCK-12 and close it", [("ticket_status", "TCK-12"), ("close_ticket", "TCK-12")]),
        ("Check TCK-12 but do not close it", [("ticket_status", "TCK-12")]),
        ("查询工单TCK-12的状态", [("ticket_status", "TCK-12")]),
        (
            "查询工单TCK-12的状态并关闭工单",
            [("ticket_status", "TCK-12"), ("close_ticket", "TCK-12")],
        ),
        (
            "Close TCK-3 because it is a duplicate",
            [("close_ticket", "it is a duplicate", "TCK-3")],
        ),
        (
            "Open a high priority ticket: the printer and the scanner are jammed",
            [("create_ticket", "high", "the printer and the scanner are jammed")],
        ),
        (
            "Open a ticket titled 'Close ticket is broken' and assign it to Network",
            [
                ("create_ticket", "normal", "Close ticket is broken"),
                ("assign_ticket", "Network", "TCK-77"),
            ],
        ),
    ],
)
async def test_it_serves_skills_that_have_only_a_description(desk, encoders, request_text, calls):
    assert await approve_all(await ask(desk, request_text)) == calls


async def test_it_lists_what_it_can_do_when_nothing_fits(desk, encoders):
    with pytest.raises(UsageError, match=r"(?s)assign_ticket.*Opens a new support ticket"):
        await ask(desk, "What will the weather be in Oslo tomorrow?")


async def test_it_asks_for_everything_before_the_first_effect(desk, scores):
    task = await ask(desk, "Create a ticket about the lift, then assign the ticket")
    assert "team" in task.question and not task.waiting.approvals
    calls = await approve_all(await task.answer("Facilities"))
    assert calls[1] == ("assign_ticket", "Facilities", "TCK-77")


async def test_close_rivals_are_a_question_and_a_replay_keeps_the_route(desk, scores):
    scores.update(ticket_status=2.0, close_ticket=1.9)
    task = await ask(desk, "Deal with TCK-5")
    assert "1. `ticket_status`" in task.question and "2. `close_ticket`" in task.question
    scores.update(assign_ticket=9.0)
    assert await approve_all(await task.answer("2")) == [("close_ticket", "TCK-5")]


async def test_a_clause_that_nothing_fits_is_reported(desk, scores):
    task = await ask(desk, "Get the ticket status of TCK-5 and book a flight")
    assert isinstance(task.reply, Failed)
    assert task.nodes == ["ticket_status"]
    assert "book a flight" in task.result.summary


async def test_it_asks_before_an_effect_when_a_clause_fits_nothing(desk, scores):
    task = await ask(desk, "Refund the buyer and close ticket TCK-5")
    assert "Refund the buyer" in task.question
    await task.answer("no")
    assert isinstance(task.reply, Failed)
    assert task.nodes == []


async def test_a_remark_is_reported_and_may_hold_a_value(desk, scores):
    task = await ask(desk, "Nobody answered TCK-5. What is the ticket status?")
    assert isinstance(task.reply, Content)
    assert task.inputs == [{"ticket_id": "TCK-5"}]
    assert "Nobody answered" in task.result.summary


async def test_a_failure_stops_only_the_steps_that_may_depend_on_it(desk, scores):
    task = await ask(desk, "Ticket status TCK-0, ticket status TCK-1 and close ticket TCK-2")
    assert isinstance(task.reply, Failed)
    assert [step.state for step in task.result.steps] == ["failed", "completed"]


async def test_rejecting_one_effect_leaves_its_sibling(desk, scores):
    task = await (await ask(desk, "Close TCK-1 and close TCK-2")).decide("rejected")
    assert json.loads(task.waiting.approvals[0].arguments) == {"ticket_id": "TCK-2"}


async def test_two_earlier_values_are_a_question(desk, scores):
    task = await ask(desk, "Ticket status TCK-1 and ticket status TCK-2, then close it")
    assert "(1) `TCK-1`, (2) `TCK-2`" in task.question
    assert (await approve_all(await task.answer("2")))[-1] == ("close_ticket", "TCK-2")


async def test_each_listed_ticket_gets_its_own_approval(desk, scores):
    task = await ask(desk, "Close ticket TCK-1, TCK-2 and TCK-1")
    assert await approve_all(task) == [("close_ticket", "TCK-1"), ("close_ticket", "TCK-2")]


@pytest.mark.parametrize("joint", ["or", "as a duplicate of"])
async def test_tickets_that_are_not_a_list_are_a_question(desk, scores, joint):
    assert "(2) `TCK-2`" in (await ask(desk, f"Close ticket TCK-1 {joint} TCK-2")).question


async def test_among_small_numbers_an_answer_is_the_value_and_not_its_place(tmp_path, start):
    parameters = taking("cores", cores={"type": "integer", "enum": [2, 4, 8]})
    write_skill(tmp_path, folder="size_machine", parameters=parameters)
    task = await ask(start(write_agent(tmp_path)), "Size the machine")
    assert "`2`, `4`, `8`" in task.question
    assert (await task.answer("2")).inputs == [{"cores": 2}]


def test_a_worker_with_no_skills_folder_is_told_how_to_make_one(tmp_path, start):
    with pytest.raises(UsageError, match=f"reach skills new NAME --skills {tmp_path}/skills"):
        start(write_agent(tmp_path))
