import pytest

from reachnet.contracts.asking import ApprovalRequest
from reachnet.contracts.base import canonical_json
from reachnet.contracts.delivery import Consignment, DeliveryReceipt
from reachnet.contracts.goal import GoalResult, Step
from reachnet_coordinator.salvage import caught_up, missing_receipts

MAIL = Consignment(channel="mail", kind="email", destination="a@example.com", fingerprint="f")
SENT = DeliveryReceipt(channel="mail", state="sent", sha256=MAIL.hash)


def asked(attempt=0, call="deliver"):
    arguments = canonical_json(MAIL.model_dump())
    return ApprovalRequest(
        agent="publishing", task="t", call=call, node="mail", arguments=arguments, attempt=attempt
    )


@pytest.mark.parametrize(
    ("attempt", "decision", "state"),
    [
        (0, None, "canceled"),
        (0, "expired", "rejected"),
        (0, "approved", "in_doubt"),
        (1, None, "in_doubt"),
        (1, "rejected", "in_doubt"),
    ],
)
def test_only_what_cannot_have_gone_out_is_called_unsent(attempt, decision, state):
    [receipt] = missing_receipts([], [asked(attempt)], lambda _: decision)
    assert (receipt.state, receipt.destination) == (state, MAIL.destination)


def test_one_receipt_accounts_for_one_of_two_like_deliveries():
    both = [asked(call="first"), asked(call="second")]
    assert [each.state for each in missing_receipts([SENT], both, lambda _: None)] == ["canceled"]


def test_a_resumed_goal_loses_nothing_while_it_goes_over_its_steps_again():
    def result(state, *steps, **more):
        taken = [Step(agent="a", subtask=name, state=how) for name, how in map(str.split, steps)]
        return GoalResult(id="g", state=state, steps=taken, **more)

    paused = result("input_required", "mail completed", "hook input_required", deliveries=[SENT])
    kept = caught_up(paused, result("working", "mail working", "hook working")).canceled()
    assert [step.state for step in kept.steps] == ["completed", "canceled"]
    assert (kept.state, kept.deliveries) == ("canceled", [SENT])
