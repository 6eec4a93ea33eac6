from pathlib import Path

import pytest

HANDBOOK = Path(__file__).parents[2] / "examples/handbook"
PAGES = {p.relative_to(HANDBOOK).as_posix(): p.read_bytes() for p in HANDBOOK.rglob("*.md")}


async def test_a_word_that_is_cut_into_characters_does_not_take_its_neighbours_sections(folder):
    found = await folder.holding(PAGES).find("比较年假和病假")

    placed = {(each.part, each.headings[-1]) for each in found.evidence}
    assert placed == {("年假", "年假"), ("病假", "病假")}


@pytest.mark.parametrize(
    ("goal", "source"),
    [
        ("总结休假政策. Answer in English.", "en/leave.md"),
        ("介绍值班制度. Answer in English.", "en/on-call.md"),
        ("介绍报销制度. Answer in English.", "zh/expenses.md"),
    ],
)
async def test_a_briefing_quotes_the_translation_asked_for_if_there_is_one(folder, goal, source):
    pages = {name: page for name, page in PAGES.items() if name != "en/expenses.md"}

    found = await folder.holding(pages).find(goal)

    assert {each.source for each in found.evidence} == {source}


async def test_a_section_that_the_goal_names_gives_its_rules_and_not_only_its_closest_words(folder):
    rules = ["住宿标准为每晚600元。", "住宿超标须经部门经理批准。", "住宿发票应在10天内提交。"]
    steps = "住宿报销流程如下：\n\n1. 填写住宿报销单。\n2. 部门经理审批住宿费用。"
    page = (
        f"# 差旅制度\n\n## 住宿\n\n{''.join(rules)}\n\n{steps}\n\n## 餐费\n\n餐费补贴为每天100元。"
    )

    quotes = await folder.holding({"差旅.md": page}).quotes("说明住宿报销规定和餐费补贴")

    assert {*rules, "填写住宿报销单。"} <= set(quotes)


@pytest.mark.parametrize(
    ("goal", "count"),
    [
        ("仓库规定，写2000字", 12),
        ("详细说明仓库各区的规定，至少900字", 12),
        ("仓库规定，不超过2000字", 7),
    ],
)
async def test_a_length_to_reach_brings_more_sections_and_a_ceiling_does_not(folder, goal, count):
    areas = (f"## 仓库第{n}区\n\n仓库第{n}区存放物料共{37 * n}箱。\n\n" for n in range(1, 13))

    quotes = await folder.holding({"a.md": "# 仓库规定\n\n" + "".join(areas)}).quotes(goal)

    assert count - 1 <= len(quotes) <= count


async def test_a_later_question_with_no_subject_takes_the_whole_word_of_the_first(folder):
    found = await folder.holding({"leave.md": PAGES["zh/leave.md"]}).find(
        "年假有多少天？怎么申请？"
    )

    assert {each.headings[-1] for each in found.evidence} == {"年假", "请假"}
