"""Nothing that bears on an effect is dropped without a question."""

import json

import pytest

from reachnet.a2a.content import Content
from reachnet.contracts.action import ActionRequest
from reachnet.routing.candidate import Candidate
from reachnet_agents.worker.arguments.unused import Unused, own_terms
from tests.support.follow_ups import calls_of
from tests.support.skill_folders import needs_sandbox, write_skill
from tests.support.workers import ask, taking, write_agent

ACCOUNT = {"type": "string", "pattern": r"ACC-\d{3}"}
ORDER = "ORD-2024-7001"


@pytest.fixture
def bank(start, tmp_path):
    write_skill(
        tmp_path,
        folder="pay_account",
        description="Pays an amount of money to an account. 向账户付款。",
        examples=["Pay 50 to account ACC-001", "给账户转账100元"],
        triggers=["pay", "付款", "转账"],
        parameters=taking("account_id", "amount", account_id=ACCOUNT, amount={"type": "number"}),
        security={"write_scope": ["ledger"]},
    )
    write_skill(
        tmp_path,
        folder="account_balance",
        description="Looks up the balance of one account. 查询账户余额。",
        triggers=["balance", "余额"],
        parameters=taking("account_id", account_id=ACCOUNT),
    )
    (tmp_path / "ledger").touch()
    return start(write_agent(tmp_path, '[scopes.ledger]\npaths = ["ledger"]\n'))


def paying(amount, account="ACC-011"):
    return [("pay_account", {"account_id": account, "amount": amount})]


async def test_an_amount_is_read_with_its_scale(bank):
    for request, amount in [
        ("Pay 5 million to ACC-011", 5_000_000),
        ("Pay 2.5 thousand to ACC-011", 2_500),
        ("Please pay $1,200.50 to ACC-011 right away, thanks", 1200.5),
        ("向ACC-011付款3百万元", 3_000_000),
        ("给ACC-011转账2千元", 2_000),
        ("给ACC-011转账1万5", 15_000),
        ("给ACC-011转账两百五十元", 250),
        ("给ACC-011转账两百五", 250),
        ("给ACC-011转账三千二，谢谢", 3_200),
    ]:
        assert calls_of(await ask(bank, request)) == paying(amount), request


async def test_a_number_that_is_something_else_is_no_amount(bank):
    for request in [
        "Pay ACC-011 for invoice 4471",
        "Pay bill #4471 to ACC-011",
        "Pay 10% to ACC-011",
        "Pay 2k to ACC-011",
        "Pay 5 grand to ACC-011",
        "Pay 50 cents to ACC-011",
        "给ACC-011转账发票4471",
        "给ACC-011转账3千多元",
        "给ACC-011转账两三百元",
    ]:
        task = await ask(bank, request)
        assert "`amount`" in task.question, request
        assert calls_of(await task.answer("两百五")) == paying(250), request


@needs_sandbox
async def test_a_request_that_names_someone_else_does_not_get_the_last_identifier(bank):
    scene = (await ask(bank, "What is the balance of ACC-051?")).result.scene

    def after(request):
        return ask(bank, Content.of(ActionRequest(recalled=[scene]), request))

    for request in ["Pay 10 to Bob", "Pay 10 to my landlord", "给张三转账10元"]:
        task = await after(request)
        assert "`account_id`" in task.question, request
        assert calls_of(await task.answer("ACC-011")) == paying(10), request
    for request in [
        "Pay Alice 10",
        "What is Bob's balance?",
        "The savings account balance?",
        "张三的余额是多少",
    ]:
        assert "`account_id`" in (await after(request)).question, request
    for request in ["Pay 10", "Pay 10 to it", "给它转账10元"]:
        assert calls_of(await after(request)) == paying(10, "ACC-051"), request
    assert "not stated in this one: account_id." in (await after("Pay 10")).waiting.prompt
    assert "earlier request" not in (await after("Pay 10 to ACC-051")).waiting.prompt
    assert (await after("What is the balance now?")).inputs == [{"account_id": "ACC-051"}]


async def test_what_takes_back_puts_off_or_limits_an_effect_is_asked_about(bank, start, example):
    orders = start(example)
    for worker, request, words in [
        (orders, f"Refund {ORDER}. Actually, never mind.", "never mind"),
        (orders, f"Refund {ORDER}. I changed my mind.", "I changed my mind"),
        (orders, f"Refund {ORDER}, actually don't", "actually don't"),
        (orders, f"Refund {ORDER} because it broke. Actually, never mind", "never mind"),
        (orders, f"Refund {ORDER} because it broke. Scratch that.", "Scratch that"),
        (orders, f"Refund {ORDER} because it broke, but only the fee", "only the fee"),
        (orders, f"Refund {ORDER} because it broke but wait until Friday", "wait until Friday"),
        (orders, f"Refund {ORDER} because it broke, subject to approval", "subject to approval"),
        (orders, f"{ORDER} 退款，原因是坏了，算了不退了", "算了不退了"),
        (orders, f"给订单 {ORDER} 退款，等经理同意再说", "等经理同意"),
        (orders, f"Refund {ORDER}, but only the shipping fee", "only the shipping fee"),
        (orders, f"Refund half of {ORDER}", "half"),
        (orders, f"Refund {ORDER} to store credit", "store credit"),
        (orders, f"Refund {ORDER}, the shipping only", "the shipping only"),
        (orders, f"Refund {ORDER} next Friday", "next Friday"),
        (orders, f"Next Friday, refund {ORDER}", "Next Friday"),
        (orders, f"{ORDER} 退款一半", "一半"),
        (orders, f"Refund {ORDER}, to my other card", "to my other card"),
        (orders, f"Refund {ORDER}, store credit is fine", "store credit is fine"),
        (orders, f"{ORDER} 我要退款，扣掉运费", "扣掉运费"),
        (bank, "Pay 200 to ACC-011, sorry I meant 300", "sorry I meant 300"),
        (bank, "Pay 200 to ACC-011. Sorry, wrong account.", "wrong account"),
        (orders, f"{ORDER} 退款，退给我同事", "退给我同事"),
        (orders, f"请给 {ORDER} 退款，运费不退", "运费不退"),
        (bank, "Pay 400 to ACC-011, subject to Dana's approval", "subject to Dana's approval"),
        (bank, "Pay 90 to ACC-011. I already paid that one.", "I already paid that one"),
        (bank, "给ACC-011转账80元，刚才已经转过了", "刚才已经转过了"),
        (bank, "没问题就给ACC-011转账80元", "没问题"),
        (bank, "Pay 50 to ACC-011, hope Dana signs off first", "hope Dana signs off first"),
        (bank, "给ACC-011转账50元，谢经理还没同意", "谢经理还没同意"),
        (bank, "下班以后向ACC-011付款10元", "下班以后"),
        (bank, "向ACC-011付款10元，算了不付了", "算了不付了"),
        (bank, "下周五向ACC-011付款10元", "下周五"),
        (bank, "Pay 20 to ACC-011 every month", "every month"),
        (bank, "Pay 100 to ACC-041 and ACC-042, split equally", "split equally"),
    ]:
        task = await ask(worker, request)
        assert f"`{words}`" in task.question and "notify" not in task.question, request
        assert (await task.answer("no")).nodes == [], request
        agreed = await (await ask(worker, request)).answer("yes")
        assert agreed.waiting.approvals, request


async def test_courtesy_reasons_and_descriptions_cost_no_question(start, example):
    orders = start(example)
    for request in [
        f"Refund {ORDER} as soon as possible. Thanks a lot!",
        f"Refund {ORDER}, it arrived broken",
        f"Refund the damaged order {ORDER} for me when you get a chance",
        f"Refund {ORDER}, don't notify the customer",
        f"麻烦尽快给 {ORDER} 办理退款，谢谢啦",
        f"算了，{ORDER} 退款吧",
        f"Good morning! I'd like a refund for {ORDER}, if that's okay.",
        f"Sorry to bother you, but please refund {ORDER}. Have a lovely weekend!",
        f"Hey team, quick one: refund {ORDER}. Thanks in advance.",
        f"Go ahead and refund {ORDER}, no further action needed. Kind regards, Maria",
        f"Refund {ORDER} whenever you have a second, and let me know.",
        f"打扰一下，{ORDER} 我要退款，给您添麻烦了。",
        f"方便的话给 {ORDER} 办理退款，改天请你吃饭",
        f"{ORDER} 质量太差，我要退款！",
    ]:
        [approval] = (await ask(orders, request)).waiting.approvals
        assert json.loads(approval.arguments) == {"order_id": ORDER}, request


async def test_a_reason_and_a_message_run_on_over_several_clauses(start, example):
    orders = start(example)
    for lead, name, text in [
        (f"Refund {ORDER} because", "reason", "it is scratched, dented and it came on Monday"),
        (f"Tell the customer of {ORDER} that", "message", "it is late, wait until Friday"),
    ]:
        [approval] = (await ask(orders, f"{lead} {text}")).waiting.approvals
        assert json.loads(approval.arguments)[name] == text


async def test_a_real_condition_is_no_courtesy(bank):
    for condition in [
        "if you can find the invoice",
        "if it's okay with Sam",
        "as long as Sam agrees",
    ]:
        assert "has a condition" in (await ask(bank, f"Pay 5 to ACC-011 {condition}")).question


async def test_words_that_describe_a_choice_may_mean_another_thing(start, tmp_path):
    write_skill(
        tmp_path,
        folder="restart_service",
        description="Restarts a service. 重启服务。",
        triggers=["restart", "重启"],
        parameters=taking("service", service={"type": "string", "enum": ["billing", "search"]}),
        security={"write_scope": ["log"]},
    )
    (tmp_path / "log").touch()
    worker = start(write_agent(tmp_path, '[scopes.log]\npaths = ["log"]\n'))
    assert "`staging`" in (await ask(worker, "Restart the staging billing")).question
    assert "测试环境" in (await ask(worker, "重启测试环境的 billing")).question


async def test_a_remark_costs_no_question_and_the_approver_sees_it(bank):
    for request, remark in [
        ("Please pay 10 to ACC-011, finance has signed off. Thanks!", "finance has signed off"),
        ("请向ACC-011付款10元，财务已审批。谢谢！", "财务已审批"),
    ]:
        [approval] = (await ask(bank, request)).waiting.approvals
        assert approval.unheeded == [remark]
        assert f'"{remark}"' in approval.prompt


async def test_the_approver_sees_a_remark_that_was_routed_with_the_effect(start, example):
    remark = "my sister was promised her money back"
    [approval] = (await ask(start(example), f"Refund {ORDER}, {remark}")).waiting.approvals
    assert approval.unheeded == [remark]


@pytest.mark.parametrize(
    ("step", "clause", "unused"),
    [
        ("make_spreadsheet", "Prepare the refunds and email them", []),
        ("make_spreadsheet", "Export the refunds", []),
        ("make_spreadsheet", "导出退款", []),
        ("make_spreadsheet", "汇总退款", []),
        ("make_spreadsheet", "Prepare the invoices", ["invoices"]),
        ("count_rows", "Export the refunds", ["Export"]),
    ],
)
def test_a_verb_for_what_a_procedure_makes_is_its_own(step, clause, unused):
    parts = [Candidate(name=step, description="")]
    offer = Candidate(name="refund_report", description="E-mails the refunds.", parts=parts)
    words = Unused(clause, [], own_terms([offer], [])).words
    assert [clause[start:end] for start, end in words] == unused
