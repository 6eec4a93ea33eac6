import pytest

from reachnet_agents.qa.support import Claim, judge_claims
from reachnet_agents.qa.support.examining import Examination
from reachnet_agents.qa.support.limits import lost_limit
from reachnet_agents.qa.support.scopes import lost_context
from reachnet_agents.qa.support.statements import Statement, statements_of
from tests.support.encoders import require_encoders

STUDENTS = "Students pay 30 euros a month for gym membership."
POOL = "学生购买游泳馆月卡每月200元。"
BOTH = "Adults pay 45 euros a month, and students pay 30 euros a month."
DROPPED = [
    (STUDENTS, "Gym membership costs 30 euros a month."),
    (STUDENTS, "Joining the gym will set you back 30 euros monthly."),
    (STUDENTS, "健身房会员每月30欧元。"),
    (BOTH, "Membership costs 30 euros a month."),
    ("Pilots get 30 days of leave.", "Leave is 30 days."),
    ("Full-time employees get 25 days of leave.", "Employees get 25 days of leave."),
    ("The Falcon plan includes 50 GB of storage.", "The plan includes 50 GB of storage."),
    ("In Lisbon, the hotel limit is 120 euros.", "The hotel limit is 120 euros."),
    ("The hotel limit is 120 euros in Lisbon.", "The hotel limit is 120 euros."),
    ("Entry is 5 euros, for students only.", "Entry is 5 euros."),
    ("The gym opens at 6:00 on weekdays.", "The gym opens at 6:00."),
    ("The fee was 20 euros in 2019.", "The fee was 20 euros."),
    ("Masks are worn in ICUs.", "Masks are worn."),
    ("Parking is free for nurses.", "Parking is free."),
    ("Children under 16 may not use the sauna.", "Children may not use the sauna."),
    ("Contractors must wear a badge.", "Everyone must wear a badge."),
    (POOL, "游泳馆月卡每月200元。"),
    (POOL, "A monthly pool pass costs 200 yuan."),
    ("成都的住宿上限为每晚400元。", "住宿上限为每晚400元。"),
    ("飞行员每年享有30天年假。", "员工每年享有30天年假。"),
    ("门票45元、学生票30元。", "门票30元。"),
    ("VIP学生票每张30元。", "VIP票每张30元。"),
    ("试用期内，辞职须提前3天通知。", "辞职须提前3天通知。"),
    ("高级版提供50GB存储空间。", "提供50GB存储空间。"),
    ("游泳馆工作日早上7点开放。", "游泳馆早上7点开放。"),
    ("12岁以下儿童进入游泳馆必须由成人陪同。", "儿童进入游泳馆必须由成人陪同。"),
]
KEPT = [
    (STUDENTS, "Gym membership costs students 30 euros a month."),
    (STUDENTS, "The student rate for gym membership is 30 euros a month."),
    (STUDENTS, "学生的健身房会员费为每月30欧元。"),
    (BOTH, "Students pay 30 euros a month."),
    (f"Gym membership costs 45 euros a month. {STUDENTS}", "Gym membership is 45 euros monthly."),
    ("Employees get 25 days of annual leave.", "Annual leave is 25 days."),
    ("Students and seniors pay 30 euros.", "Seniors pay 30 euros."),
    ("The gym opens at 6:00 on weekdays.", "The gym opens at 6:00 from Monday to Friday."),
    ("Refunds are paid within 14 days by bank transfer.", "Refunds are paid within 14 days."),
    ("Physicians get 30 days of leave.", "Doctors get 30 days of leave."),
    ("Masks are worn in ICUs. Intensive care units are busy.", "Intensive care units wear masks."),
    ("We found that the fee is 30 euros.", "The fee is 30 euros."),
    ("中国外贸达到6万亿美元。", "中国的外贸达到6万亿美元。"),
    ("学生票30元、团体票25元。", "团体票的价格是25元。"),
    (POOL, "游泳馆月卡的学生价是每月200元。"),
    ("员工每年最多享有10天全薪病假。", "全薪病假每年最多10天。"),
    ("主管会在3个工作日内答复申请。", "申请会在3个工作日内得到主管答复。"),
]


@pytest.mark.parametrize(("evidence", "claim"), DROPPED)
def test_a_claim_may_not_drop_what_its_evidence_is_limited_to(evidence, claim):
    assert lost_limit(Statement(claim), statements_of([evidence]))


@pytest.mark.parametrize(("evidence", "claim"), KEPT)
def test_a_paraphrase_that_keeps_the_limit_passes(evidence, claim):
    assert lost_limit(Statement(claim), statements_of([evidence])) is None


FEE, RETOLD = "Membership costs 30 euros.", "The membership fee is 30 euros."


@pytest.mark.parametrize(
    ("claim", "lost"),
    [
        (Claim(RETOLD, [FEE], [["Gym", "Students"]]), "Students"),
        (Claim(RETOLD, [f"These rates are for students only. Bring a card. {FEE}"]), "students"),
        (Claim(RETOLD, [FEE], before=["On weekends:"]), "weekends"),
        (Claim(RETOLD, ["Students may join. They pay 30 euros for membership."]), "Students"),
        (Claim("月卡的价格是200元。", ["月卡每月200元。"], [["学生"]]), "学生"),
        (Claim("月卡的价格是200元。", ["以下价格仅适用于学生。月卡每月200元。"]), "学生"),
        (Claim(RETOLD, [FEE], [["Gym", "Students"]], above="Gym ; Student rates"), None),
        (Claim("For students the fee is 30 euros.", [FEE], [["Gym", "Students"]]), None),
        (Claim(RETOLD, [f"Students get a locker. {FEE}"], [["Gym"]]), None),
        (Claim(RETOLD, ["These rates are for students.", FEE], [["Students"], ["Gym"]]), None),
        (Claim("The gym has a sauna.", ["There is a sauna in the gym."], [["Students"]]), None),
    ],
)
def test_a_limit_in_a_heading_or_an_earlier_sentence_must_be_shown(claim, lost):
    reason = lost_context(claim, Examination(Statement(claim.text), statements_of(claim.evidence)))

    assert (reason and reason.split("“")[1].split("”")[0]) == lost


def test_the_gate_stops_it_and_names_the_limit():
    require_encoders()
    claims = [Claim(DROPPED[0][1], [STUDENTS]), Claim("游泳馆月卡每月200元。", [POOL])]

    english, chinese = judge_claims(claims)

    assert (english.publishable, chinese.publishable) == (False, False)
    assert "“Students”" in english.reason
    assert "“学生”" in chinese.reason
