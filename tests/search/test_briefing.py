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
