import pytest

from reachnet_agents.qa.support.lead_ins import denials_over, denies_its_items, under
from tests.support.claims import judged

RULES = "Staff must not:\n\n- Share passwords with colleagues.\n- Leave the site without a badge."
COVER = "The policy does not cover:\n- Flood damage\n- Theft"
BANS = "员工不得：\n\n- 与同事共用密码。\n- 安装未经批准的软件。"
BOTH = "Staff must not:\n\n- Take laptops home.\n\nStaff must:\n\n- Wear a badge."
OFFENCES = "严禁下列行为：\n（一）在仓库内吸烟；\n（二）不戴安全帽。"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Share passwords with colleagues.", RULES),
        ("Staff may share passwords with colleagues.", RULES),
        ("Leave the site without a badge.", RULES),
        ("The policy covers flood damage.", COVER),
        ("Staff must not wear a badge.", BOTH),
        ("与同事共用密码。", BANS),
        ("员工可以与同事共用密码。", BANS),
        ("安装未经批准的软件。", BANS),
        ("可以在仓库内吸烟。", OFFENCES),
        ("不戴安全帽。", OFFENCES),
        ("Staff may share passwords with colleagues.", BANS),
    ],
)
def test_an_item_is_not_asserted_against_its_lead_in(claim, evidence):
    assert judged(claim, evidence).verdict != "supported"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Staff must not leave the site without a badge.", RULES),
        ("Sharing passwords with colleagues is forbidden.", RULES),
        ("Flood damage is not covered by the policy.", COVER),
        ("Never smoke indoors.", "The following is forbidden:\n- Never smoke indoors."),
        ("员工不得安装未经批准的软件。", BANS),
        ("严禁在仓库内吸烟。", OFFENCES),
        ("Staff must not take their laptops home.", BOTH),
        ("员工不能与同事共用密码。", BANS),
        ("Do not leave the door unlocked.", under("Don'ts", "Leave the door unlocked.")),
        ("Staff must not drink.", "Staff must not:\nSmoke.\nDrink."),
    ],
)
def test_an_item_with_its_denial_is_supported(claim, evidence):
    assert judged(claim, evidence).verdict == "supported"


@pytest.mark.parametrize(
    ("lead_in", "denies"),
    [
        ("When driving you must not:", True),
        ("You cannot claim for:", True),
        ("None of the following is refunded:", True),
        ("处理化学品时严禁：", True),
        ("以下费用不予报销：", True),
        ("Do not forget to:", False),
        ("This includes but is not limited to:", False),
        ("If the light is not on:", False),
        ("Staff who do not have a laptop:", False),
        ("To report prohibited conduct:", False),
        ("无法登录系统的员工请按以下步骤操作：", False),
        ("无法登录时：", False),
        ("金额不得超过：", False),
    ],
)
def test_not_every_negative_lead_in_denies_its_items(lead_in, denies):
    assert denies_its_items(lead_in) is denies


def test_a_denial_reaches_nested_items_and_ends_with_its_list():
    blocks = [("Do not:", 0), ("Share:", 1), ("Keys", 2), ("Always:", 0), ("Lock up.", 1)]
    assert list(denials_over(blocks)) == ["", "Do not:", "Do not:", "", ""]


@pytest.mark.parametrize(
    ("heading", "item", "is_denied"),
    [
        ("Prohibited conduct", "Smoke indoors.", True),
        ("禁止事项", "在室内吸烟。", True),
        ("Prohibited conduct", "Breaches are reported to HR.", False),
        ("Dos and don'ts", "Lock your screen.", False),
        ("How to report prohibited conduct", "Call the ethics line.", False),
        ("违禁品处理流程", "通知保安。", False),
    ],
)
def test_a_heading_denies_its_items_only_if_it_lists_bans(heading, item, is_denied):
    assert list(denials_over([(item, 1)], heading)) == [heading if is_denied else ""]
