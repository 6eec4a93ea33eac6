import pytest

from reachnet_agents.qa.support import Claim, judge_claims
from reachnet_agents.qa.support.statements import Statement, statements_of
from reachnet_agents.qa.support.translations import examine
from tests.support.encoders import require_encoders

HOME = "Employees may work from home on Fridays."
PORTAL = "Leave requests are submitted in the staff portal."
MEALS = "The meal allowance is 150 yuan a day."
PORTAL_ZH = "员工可以在门户提交休假申请。"
MEALS_ZH = "餐费补贴为每天150元。"
ADDED = [
    (HOME, "Employees may only work from home on Fridays.", "only"),
    (HOME, "Only employees may work from home on Fridays.", "Only"),
    (HOME, "All employees may work from home on Fridays.", "All"),
    (HOME, "Every employee may work from home on Fridays.", "Every"),
    (HOME, "Employees may always work from home on Fridays.", "always"),
    (HOME, "On Fridays, anyone on the staff can work at home.", "anyone"),
    (HOME, "Working from home is restricted to Fridays.", "restricted to"),
    (PORTAL, "Leave requests are submitted solely in the staff portal.", "solely"),
    (PORTAL, "The staff portal is the only place to ask for leave.", "only"),
    (f"{PORTAL} Only managers see the calendar.", "Leave is requested only in the portal.", "only"),
    (MEALS, "The meal allowance is at least 150 yuan a day.", "at least"),
    (MEALS, "Staff get at most 150 yuan a day for meals.", "at most"),
    (MEALS, "The meal allowance is up to 150 yuan a day.", "up to"),
    ("The server did not fail in the test.", "The server never failed in the test.", "never"),
    (PORTAL_ZH, "员工只能在门户提交休假申请。", "只"),
    (PORTAL_ZH, "员工仅可在门户提交休假申请。", "仅"),
    (PORTAL_ZH, "所有员工可以在门户提交休假申请。", "所有"),
    (PORTAL_ZH, "休假申请一律在门户提交。", "一律"),
    (PORTAL_ZH, "门户是员工提交休假申请的唯一途径。", "唯一"),
    (PORTAL_ZH, "员工在门户才能提交休假申请。", "才"),
    ("Kueue支持Job。", "Kueue只支持Job。", "只"),
    ("会议安排在上午。", "会议总是安排在上午。", "总是"),
    ("该服务去年未中断。", "该服务去年从未中断。", "从未"),
    (MEALS_ZH, "餐费补贴为每天至少150元。", "至少"),
    (MEALS_ZH, "餐费补贴每天最多150元。", "最多"),
    (PORTAL, "休假申请只能在员工门户提交。", "只"),
    (PORTAL_ZH, "All employees can submit leave requests in the portal.", "All"),
]
BORNE_OUT = [
    ("Only managers approve trips.", "Trips are approved solely by managers."),
    ("Trips must be approved by a manager.", "Trips go ahead only if a manager approves."),
    ("Each employee gets a laptop.", "All employees get a laptop."),
    ("Employees get up to 10 days of sick leave.", "Sick leave is at most 10 days."),
    ("Submit the claim within 30 days.", "Submit the claim after no more than 30 days."),
    ("Passwords have 14 characters or more.", "Passwords have at least 14 characters."),
    ("Customer data must not be copied.", "Never copy customer data."),
    ("Staff get a laptop and a monitor.", "Staff get not only a laptop but a monitor."),
    (MEALS, "Meals are allowed 150 yuan every day."),
    ("每位员工配发一台电脑。", "所有员工都有一台电脑。"),
    ("密码长度不得少于14个字符。", "密码至少要有14个字符。"),
    ("报销须经主管批准。", "报销经主管批准才能办理。"),
    ("公司配发电脑和显示器。", "公司不仅配发电脑，还配发显示器。"),
    ("园里有3只熊猫。", "园里的熊猫有三只。"),
    ("Brazil is second to the United States in soybeans.", "巴西的大豆产量仅次于美国。"),
    ("该线路延伸到机场。", "该线路一直延伸到机场。"),
    ("设备归公司。", "设备的所有权归公司。"),
    ("Only managers approve trips.", "出差只能由主管批准。"),
]


def overreach(evidence, claim):
    return examine(Statement(claim), statements_of([evidence])).overreach


@pytest.mark.parametrize(("evidence", "claim", "word"), ADDED)
def test_a_claim_may_not_add_an_absolute(evidence, claim, word):
    assert f"“{word}”" in overreach(evidence, claim)


@pytest.mark.parametrize(("evidence", "claim"), BORNE_OUT)
def test_an_absolute_that_the_evidence_says_in_other_words_passes(evidence, claim):
    assert overreach(evidence, claim) is None


def test_the_verdict_fails_it_and_names_the_word():
    require_encoders()
    claims = [
        Claim("Staff get at least 150 yuan a day for meals.", [MEALS]),
        Claim("休假申请一律在员工门户提交。", ["休假申请在员工门户提交。"]),
    ]

    english, chinese = judge_claims(claims)

    assert (english.verdict, chinese.verdict) == ("unsupported", "unsupported")
    assert "“at least”" in english.reason
    assert "“一律”" in chinese.reason
