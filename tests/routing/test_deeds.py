"""The wordings here are model-written and model-labelled."""

import pytest

from reachnet.routing.candidate import Candidate
from reachnet.routing.deeds import names_deed, rules_out
from reachnet.routing.router import choose


def action(name, description=""):
    return Candidate(name=name, description=description, acts=True, dangerous=True)


BOOK = action("book_room", "Books a meeting room. 预订会议室。")
CANCEL = action("cancel_booking", "Cancels a booking.")
ADD = action("add_seats", "Adds seats to an account.")
SUSPEND = action("suspend_account", "Suspends an account. 停用账户。")
REFUND = action("refund_order", "Refunds an order.")
NOTIFY = action("notify_user", "Sends a notification to the customer.")
RENEW = action("renew_loan", "Renews a loan. 续借图书。")


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("Please cancel my booking", BOOK),
        ("call the whole thing off", BOOK),
        ("把会议室的预订取消掉", BOOK),
        ("book a room", CANCEL),
        ("undo the cancellation", CANCEL),
        ("撤销取消", CANCEL),
        ("I'd like to remove 2 seats", ADD),
        ("减少3个席位", ADD),
        ("they paid, reactivate it", SUSPEND),
        ("unsuspend AC-1", SUSPEND),
        ("oops, undo that refund", REFUND),
        ("ORD-1 的退款撤回", REFUND),
        ("unlock the door", action("lock_door")),
        ("cancel the order", action("mcp:shop:CreateOrder")),
    ],
)
def test_a_skill_is_ruled_out_by_the_opposite_verb_with_no_cannot(text, skill):
    assert rules_out(text, skill)


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("delete my booking", CANCEL),
        ("退了吧", CANCEL),
        ("cancel it and give me my money back", REFUND),
        ("Drop the buyer a note", NOTIFY),
        ("通知客户订单已取消", NOTIFY),
        ("文件无法删除", action("create_ticket")),
        ("remove the due date", action("update_task", "Updates a task.")),
        ("cancel my room", action("book_room", "Books a room, or can cancel one.")),
        ("cancel my booking", Candidate(name="book_info", description="Shows a book.")),
    ],
)
def test_a_skill_that_may_do_it_stays(text, skill):
    assert not rules_out(text, skill)


async def test_the_opposite_verb_outweighs_a_trigger():
    skill = BOOK.model_copy(update={"triggers": ["booking"]})
    assert (await choose("cancel my booking", [skill], [], None)).node is None
    assert (await choose("make a booking", [skill], [], None)).node == skill.name


@pytest.mark.parametrize(
    ("text", "skill", "is_named"),
    [
        ("process the refund", REFUND, True),
        ("block the refund", REFUND, False),
        ("they need 12 more seats", ADD, True),
        ("3 seats too many", ADD, False),
        ("lift the suspension", SUSPEND, False),
        ("席位多了", ADD, False),
        ("我去取一下", CANCEL, False),
        ("this is not about a refund", REFUND, False),
        ("why not refund it", REFUND, True),
        ("续一下", RENEW, True),
        ("我要还书", RENEW, False),
        ("cancel the plan", action("change_plan"), False),
    ],
)
def test_the_subject_of_a_skill_is_not_its_deed(text, skill, is_named):
    assert names_deed(text, skill) is is_named
