"""A served agent beside a model of the A2A task states, under any order of events."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass
from uuid import uuid4

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from reachnet.a2a.agent import Failed
from reachnet.a2a.content import Content
from reachnet.contracts.asking import Answers, ApprovalRequest, Question, Waiting
from reachnet.errors import InputRequired, UsageError
from reachnet.identity.signing import Signer
from tests.support.properties import examples
from tests.support.serving import Scripted, served

ENDINGS = {
    "complete": "COMPLETED",
    "fail": "FAILED",
    "crash": "FAILED",
    "refuse": "REJECTED",
    "ask": "INPUT_REQUIRED",
    "ask_approval": "INPUT_REQUIRED",
    "ask_permission": "AUTH_REQUIRED",
}
PAUSES = ["ask", "ask_approval", "ask_permission"]
REPLIES = ["text", "blank", "receipt", "other_receipt", "cancel", "send_again"]
FINAL = ("COMPLETED", "FAILED", "REJECTED", "CANCELED")

# Mostly pauses, since nothing but refusals can follow an ending.
ROUNDS = st.tuples(
    st.sampled_from([*PAUSES * 3, *ENDINGS, *REPLIES]),
    st.lists(st.sampled_from(REPLIES), max_size=3),
)


def request_of(task: str, number: int) -> ApprovalRequest:
    return ApprovalRequest(agent="tester", task=task, call=str(number), node="send", arguments="{}")


class Puppet:
    def __init__(self) -> None:
        self.orders = defaultdict(asyncio.Queue)
        self.runs = Counter()

    async def handle(self, assignment):
        task, answers = assignment.context.task, len(assignment.context.answers)
        self.runs[task] += 1
        match order := await self.orders[task].get():
            case "complete":
                return Content(f"After {answers}.")
            case "fail":
                return Failed("No.", Content("Half."))
            case "refuse":
                raise UsageError("No.")
            case "crash":
                raise ZeroDivisionError
            case "ask_approval":
                raise InputRequired(Waiting(approvals=[request_of(task, answers)]))
        question = Question(key=str(answers), text="Which?", auth=order == "ask_permission")
        raise InputRequired(Waiting(questions=[question]))


@dataclass
class Model:
    state: str = "WORKING"
    asks: str = ""
    answers: int = 0

    def takes(self, event: str) -> bool:
        if event == "cancel" and self.state not in FINAL:
            self.state, self.asks = "CANCELED", ""
            return True
        if self.asks and event == ("receipt" if self.asks == "ask_approval" else "text"):
            self.state, self.asks, self.answers = "WORKING", "", self.answers + 1
            return True
        return event == "send_again"


@pytest.fixture
async def stage(runtime):
    puppet = Puppet()
    async with served(Scripted(runtime, puppet.handle)) as agent:

        async def call(method: str, **params) -> dict:
            body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            return (await agent.http.post("/", json=body, headers={"A2A-Version": "1.0"})).json()

        yield puppet, call, Signer(runtime.home)


async def send(call, part: dict, **fields) -> dict:
    message = {"messageId": uuid4().hex, "role": "ROLE_USER", "parts": [part], **fields}
    return await call("SendMessage", message=message, configuration={"returnImmediately": True})


async def reply(stage, event: str, task: str, model: Model, keyed: dict) -> dict:
    _, call, signer = stage
    if event == "cancel":
        return await call("CancelTask", id=task)
    if event == "send_again":
        again = await send(call, {"text": "Go."}, **keyed)
        assert again["result"]["task"]["id"] == task
        return again
    if event.endswith("receipt"):
        request = request_of(task, model.answers)
        signed = request if event == "receipt" else request_of(task, model.answers - 1)
        receipts = {request.hash: signer.receipt(signed, "approved")}
        return await send(call, {"data": Answers(receipts=receipts).model_dump()}, taskId=task)
    return await send(call, {"text": "That." if event == "text" else " "}, taskId=task)


EVERY_REPLY_IN_EVERY_PAUSE = [
    (pause, ["blank", "other_receipt", "send_again", *last])
    for pause, last in zip(
        PAUSES, [("receipt", "text"), ("text", "receipt"), ("text",)], strict=True
    )
]


@examples(25)
@example(rounds=[*EVERY_REPLY_IN_EVERY_PAUSE, ("complete", REPLIES)])
@given(rounds=st.lists(ROUNDS, min_size=1, max_size=4))
async def test_a_task_moves_only_as_the_protocol_allows(stage, rounds):
    puppet, call, _ = stage
    model, keyed = Model(), {"metadata": {"idempotencyKey": uuid4().hex}}
    task = (await send(call, {"text": "Go."}, **keyed))["result"]["task"]["id"]

    async def current() -> dict:
        return (await call("GetTask", id=task))["result"]

    before = await current()
    for event in (each for first, rest in rounds for each in (first, *rest)):
        changes = False
        if event in REPLIES:
            is_taken = "result" in await reply(stage, event, task, model, keyed)
            assert is_taken == model.takes(event)
            changes = is_taken and event != "send_again"
        elif model.state == "WORKING":
            model.state, model.asks, changes = ENDINGS[event], event * (event in PAUSES), True
            puppet.orders[task].put_nowait(event)
            while (await current())["status"]["state"].endswith("WORKING"):
                pass
        now = await current()
        assert now["status"]["state"] == f"TASK_STATE_{model.state}"
        assert (now != before) == changes
        assert now["history"][: len(before["history"])] == before["history"]
        assert len(now["history"]) == 1 + 2 * model.answers
        assert puppet.runs[task] == 1 + model.answers
        before = now
    if model.state == "COMPLETED":
        assert before["artifacts"][0]["parts"][0]["text"] == f"After {model.answers}."
    await call("CancelTask", id=task)
