"""Wordings of follow-ups that hold no trigger. They are model-written and model-labelled."""

import pytest

from tests.agents.worker.test_recollection import LOOKUP, OTHER, InContext
from tests.support.encoders import require_encoders
from tests.support.follow_ups import ORDER, calls_of
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import ask

pytestmark = needs_sandbox

WORDINGS = {
    "notify_user": [
        "Drop the buyer a note about that",
        "Now let the buyer know",
        "Great, pass that on to the customer",
        "Update the customer on the new address",
        "Tell him the refund is on its way",
        "Apologise to the customer for me",
        "Hold off on the refund, but do notify the customer",
        "退款先等等，先通知客户",
        f"Let the customer of {ORDER} know we're on it",
        "跟买家说一声",
        "把新地址告诉买家",
        f"{ORDER} 也通知一下",
        f"跟 {ORDER} 的买家说我们正在处理",
    ],
    "order_status": [
        "Can you check again?",
        "状态再确认一遍",
        f"Status please: {ORDER}, east china",
        f"east china, {ORDER}: delivered or not?",
        f"Next, {ORDER} in east china",
        f"{ORDER} 华东区，现在什么情况？",
    ],
    "refund_order": [
        "The box was empty. Give the money back.",
        "买家反悔了，钱原路返回",
        "这单全额退",
        "能顺便退个款吗？",
    ],
}


@pytest.fixture
async def chat(start, example):
    require_encoders()
    chat = InContext(start(example))
    await ask(chat, LOOKUP)
    return chat


async def test_each_makes_its_one_call(chat):
    for skill, wordings in WORDINGS.items():
        for text in wordings:
            calls = calls_of(await ask(chat, text))
            assert [(node, given["order_id"]) for node, given in calls] == [(skill, ORDER)], text


async def test_an_address_is_read_without_what_leads_up_to_it_or_follows(chat):
    for text, address in {
        "They moved to 5 Orchard Way, Hull, so update the shipping details": "5 Orchard Way, Hull",
        "send it to my office, 200 Bay Street, Toronto": "200 Bay Street, Toronto",
        "要送到她公司：上海市浦东新区世纪大道 200 号": "上海市浦东新区世纪大道 200 号",
    }.items():
        [(_, arguments)] = calls_of(await ask(chat, text))
        assert arguments["address"] == address


async def test_unknown_words_towards_the_customer_are_never_a_refund(chat):
    task = await ask(chat, "Touch in with the customer")
    assert "refund_order" not in dict(calls_of(task))


@pytest.mark.parametrize("text", [f"Do the same for {OTHER}", f"{OTHER} 也一样处理"])
async def test_the_same_is_the_last_action(chat, text):
    await (await ask(chat, "refund it")).decide()
    assert calls_of(await ask(chat, text)) == [("refund_order", {"order_id": OTHER})]
