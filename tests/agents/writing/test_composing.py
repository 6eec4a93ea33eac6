"""Writing with no model."""

import pytest

from reachnet.errors import UsageError
from reachnet.text.language import language_of
from reachnet.text.wording import count_words
from tests.support.writing import excerpt, found, headings, texts, write

LEAVE = "Employees get 20 days of annual leave."
SICK = "Sick leave needs a doctor's note."
CARRY = "Five unused days carry over."
STEPS = ("To claim, do the following:", "1. Keep the receipt.", "1. File the form.")
TABLE = ("|= City | Limit", "| Paris | 200", "| Oslo | 300")


async def test_an_answer_keeps_the_order_of_research_and_labels_other_sections(writing):
    evidence = found(
        excerpt(LEAVE, under="Leave > Annual", at=900),
        excerpt(SICK, under="Leave > Sick", at=0, part="a second hop"),
        excerpt(CARRY, under="Leave > Annual", at=500),
    )
    draft = await write(writing, "How long is leave?", evidence)
    assert (texts(draft), headings(draft)) == ([LEAVE, SICK, CARRY], ["", "Sick", "Annual"])


async def test_a_briefing_opens_with_the_best_and_goes_on_in_the_sources_order(writing):
    evidence = found(
        excerpt(LEAVE, under="Leave", at=50),
        excerpt("Unpaid leave needs approval.", source="b.txt"),
        excerpt(CARRY, under="Leave > Carry-over", at=900),
        excerpt(SICK, under="Leave > Sickness", at=500),
        excerpt("Leave is paid.", under="Leave", at=0),
    )
    draft = await write(writing, "Please explain leave in 300 words.", evidence)
    assert (draft.title, texts(draft)[0]) == ("Please explain leave", LEAVE)
    assert headings(draft) == ["", "Sickness", "Carry-over", "Further details"]


@pytest.mark.parametrize(
    "litter",
    [
        "It expires in March.",
        "The options are the following:",
        "Example output",
        "{{< note >}} Leave is fun.",
        "See [the form](form.md) first.",
        "This page explains leave.",
        "employees get 20 days of annual leave",
        "|= City | Limit",
    ],
)
@pytest.mark.parametrize("goal", ["Explain leave", "How long is leave?"])
async def test_what_cannot_stand_alone_or_is_said_already_is_left_out(writing, goal, litter):
    evidence = found(excerpt(LEAVE), excerpt(litter), excerpt(SICK))
    assert texts(await write(writing, goal, evidence)) == [LEAVE, SICK]


async def test_a_sentence_that_leans_back_is_put_after_the_one_it_needs(writing):
    leaning = "They expire in March."
    evidence = found(excerpt(leaning, at=len(CARRY) + 1), excerpt(SICK), excerpt(CARRY, at=0))
    draft = await write(writing, "When do days expire?", evidence)
    assert texts(draft) == [CARRY, leaning, SICK]


async def test_an_answer_with_nothing_to_lean_on_is_kept_under_its_heading(writing):
    evidence = found(excerpt("It expires in March.", under="Leave > Carry-over"), excerpt(SICK))
    draft = await write(writing, "When does carry-over expire?", evidence)
    assert (headings(draft)[0], texts(draft)[0]) == ("Carry-over", "It expires in March.")


async def test_lists_tables_and_code_stay_intact(writing):
    code = "claim \\\n  --all"
    evidence = found(excerpt(*STEPS), excerpt(*TABLE), excerpt("Run this:", f"$ {code}"))
    draft = await write(writing, "Explain claims", evidence)
    blocks = [(block.kind, len(block.sentences)) for block in draft.sections[0].blocks]
    assert blocks == [("paragraph", 1), ("steps", 2), ("table", 3), ("paragraph", 1), ("code", 1)]
    assert texts(draft)[-1] == code


async def test_a_chinese_goal_with_no_language_setting_gets_chinese_headings(writing):
    evidence = found(
        excerpt("员工每年有 20 天年假。", under="休假 > 年假"),
        excerpt(SICK, under="Leave > Sickness", source="en.md"),
        excerpt("未休年假可以结转。", under="休假 > 结转"),
    )
    for goal in ("介绍休假政策", "员工有多少天假？"):
        draft = await write(writing, goal, evidence)
        assert (draft.language, draft.title) == ("zh", goal)
        assert {"结转", "补充信息"} <= set(headings(draft)) <= {"", "年假", "结转", "补充信息"}
        assert SICK in texts(draft)


async def test_a_report_in_the_other_language_takes_no_heading_from_goal_or_source(writing):
    evidence = found(excerpt(LEAVE, under="Leave"), excerpt("病假需要证明。", under="休假 > 病假"))
    draft = await write(writing, "请用英文介绍休假", evidence)
    assert (draft.title, headings(draft)) == ("Leave", ["", "Further details"])
    draft = await write(writing, "Explain leave in Chinese", evidence)
    assert language_of(draft.title) == "zh"


async def test_required_sections_come_in_the_order_asked(writing):
    evidence = found(
        excerpt("Leave is paid."),
        excerpt(LEAVE, part="Entitlement"),
        excerpt(SICK, under="Leave > Sickness"),
    )
    goal = "Explain leave with sections Summary, Sickness and Entitlement"
    draft = await write(writing, goal, evidence)
    assert headings(draft) == ["Summary", "Sickness", "Entitlement"]
    assert texts(draft) == ["Leave is paid.", SICK, LEAVE]


async def test_only_the_best_evidence_may_stand_before_the_required_sections(writing):
    goal = "Explain leave and include a Sickness section"
    claimed, other = excerpt(SICK, part="Sickness"), excerpt(CARRY)
    assert texts(await write(writing, goal, found(claimed, other))) == [SICK]
    assert texts(await write(writing, goal, found(other, claimed))) == [CARRY, SICK]


async def test_a_comparison_opens_with_what_speaks_of_both(writing):
    both = "Unlike annual leave, sick leave never carries over."
    evidence = found(
        excerpt(SICK, part="sick leave"),
        excerpt(both, part="sick leave"),
        excerpt(LEAVE, part="annual leave"),
    )
    draft = await write(writing, "Compare annual leave and sick leave", evidence)
    assert headings(draft) == ["", "Annual leave", "Sick leave"]
    assert texts(draft) == [both, LEAVE, SICK]


async def test_each_question_of_a_goal_is_answered_under_its_own_words(writing):
    evidence = found(excerpt(SICK, part="who needs a note"), excerpt(LEAVE, part="How long is it"))
    draft = await write(writing, "How long is it, and who needs a note?", evidence)
    assert headings(draft) == ["How long is it", "Who needs a note"]


@pytest.mark.parametrize(
    ("limit", "each"), [("2 sentences", 1), ("4 sentences", 2), ("30 words", 3)]
)
async def test_a_length_is_shared_fairly_among_the_parts(writing, limit, each):
    evidence = found(
        *(excerpt(f"{name} has {n} small queues.", part=name) for name in "AB" for n in range(6))
    )
    draft = await write(writing, f"Compare A and B in {limit}", evidence)
    assert [text[0] for text in texts(draft)] == ["A"] * each + ["B"] * each


async def test_a_limit_in_characters_holds_for_chinese(writing):
    evidence = found(*(excerpt(f"第{n}类员工每年都有带薪年假。") for n in range(9)))
    draft = await write(writing, "介绍年假，不超过40字", evidence)
    assert sum(map(count_words, texts(draft))) == 39


async def test_a_tight_limit_keeps_the_row_that_answers_with_its_header(writing):
    goal = "What is the limit in Oslo? Answer in two sentences."
    assert texts(await write(writing, goal, found(excerpt(*TABLE)))) == [
        "City | Limit",
        "Oslo | 300",
    ]


async def test_a_briefing_leaves_out_a_list_rather_than_cut_it(writing):
    evidence = found(excerpt(*STEPS), excerpt(LEAVE))
    assert texts(await write(writing, "Explain leave in two sentences", evidence)) == [LEAVE]


async def test_a_limit_that_no_quote_meets_gets_the_best_sentence_alone(writing):
    evidence = found(excerpt(LEAVE), excerpt(SICK))
    assert texts(await write(writing, "Explain leave in 5 words", evidence)) == [LEAVE]


async def test_bullet_points_are_given_when_asked_for(writing):
    evidence = found(excerpt(LEAVE), excerpt(SICK), excerpt(CARRY))
    [section] = (await write(writing, "Explain leave in two bullet points", evidence)).sections
    assert [(block.kind, len(block.sentences)) for block in section.blocks] == [("bullets", 2)]


async def test_a_forbidden_term_takes_with_it_what_depends_on_it(writing):
    evidence = found(
        excerpt("Receipts are kept.", "They are scanned."),
        excerpt(*STEPS),
        excerpt(CARRY, under="Leave > Receipts"),
        excerpt(LEAVE),
    )
    goal = "Explain leave. Don't mention receipt."
    assert texts(await write(writing, goal, evidence)) == [LEAVE]
    with pytest.raises(UsageError, match=r"forbids \(receipt\)"):
        await write(writing, goal, evidence[:-1])


async def test_a_limit_keeps_an_answer_before_its_question_and_a_unit_with_its_row(writing):
    exchange = found(excerpt("Q: Can I bring pets?", "A: Only guide dogs."))
    draft = await write(writing, "Can I bring pets? Answer in one sentence.", exchange)
    assert texts(draft) == ["A: Only guide dogs."]
    table = found(excerpt("In millions", "|= Team | Cost", "| Sales | 12"))
    draft = await write(writing, "What do sales cost? Answer in two sentences.", table)
    assert texts(draft) == ["In millions", "Sales | 12"]


async def test_a_sources_own_question_and_a_sheets_title_head_the_answer(writing):
    reply = found(excerpt("Up to 10 kg.", under="Hotel > Can I bring a dog?"))
    assert headings(await write(writing, "Can I bring a cat?", reply)) == ["Can I bring a dog?"]
    row = found(excerpt("| Crates | 75", under="Sheet1 > Stock in 2023", locator="Sheet1 row 4"))
    assert headings(await write(writing, "How many crates?", row)) == ["Stock in 2023"]


async def test_a_table_with_a_row_for_each_thing_stands_under_neither(writing):
    rows = excerpt("|= Depot | Fuel", "| Leeds | 4", part="Leeds") + excerpt(
        "| York | 1", part="York"
    )
    assert headings(await write(writing, "Compare Leeds and York", found(rows))) == [""]
