"""Rework with no model."""

from reachnet.contracts.draft import Draft, Section
from tests.support.reports import draft_of
from tests.support.writing import excerpt, failing, found, headings, texts, write

EVIDENCE = found(
    excerpt(
        "Employees get 20 days.", "They expire in March.", under="Leave > Annual", part="Annual"
    ),
    excerpt("Sick leave needs a note.", under="Leave > Sickness", part="Sickness"),
)
ANNUAL, EXPIRY, SICK = (
    ("Leave is 20 days.", "q1"),
    ("Days end in March.", "q2"),
    ("Get a note.", "q3"),
)


async def test_a_sentence_that_becomes_its_quote_brings_what_the_quote_leans_on(writing):
    rework = failing(draft_of(SICK, EXPIRY), "sentences_supported", 1)
    draft = await write(writing, "Explain leave", EVIDENCE, rework=rework)
    assert texts(draft) == [SICK[0], "Employees get 20 days.", "They expire in March."]


async def test_a_quote_that_would_break_the_length_does_not_replace_a_sentence(writing):
    rework = failing(draft_of(SICK, EXPIRY), "sentences_supported", 1)
    draft = await write(writing, "Explain leave in 8 words", EVIDENCE, rework=rework)
    assert texts(draft) == [SICK[0]]


async def test_a_failed_quote_goes_with_whatever_it_alone_explained(writing):
    evidence = found(
        excerpt("Leave is paid."),
        excerpt("Days carry over.", "They expire."),
        excerpt("Limits are:", "|= City | Limit", "| Oslo | 300"),
    )
    draft = await write(writing, "Explain leave", evidence)
    rework = failing(draft, "no_secrets", 1, 5)
    assert texts(await write(writing, "Explain leave", evidence, rework=rework)) == [
        "Leave is paid."
    ]


async def test_a_draft_that_is_too_long_keeps_its_own_sentences_from_each_part(writing):
    rework = failing(draft_of(ANNUAL, EXPIRY, SICK), "length", 2)
    draft = await write(writing, "Explain leave in two sentences", EVIDENCE, rework=rework)
    assert texts(draft) == [ANNUAL[0], SICK[0]]


async def test_missing_sections_and_parts_are_added_from_quotes(writing):
    goal = "Explain leave with sections Sickness and Annual"
    rework = failing(draft_of(ANNUAL, EXPIRY), "required_sections")
    draft = await write(writing, goal, EVIDENCE, rework=rework)
    assert headings(draft) == ["Sickness", "Annual"]
    assert texts(draft) == ["Sick leave needs a note.", ANNUAL[0], EXPIRY[0]]


async def test_a_draft_in_the_wrong_language_gets_the_goals(writing):
    rework = failing(draft_of(ANNUAL, SICK, heading="Rules"), "language")
    draft = await write(writing, "介绍休假", EVIDENCE, rework=rework)
    assert (draft.language, draft.title, headings(draft)) == ("zh", "介绍休假", ["", "补充信息"])


async def test_only_the_failed_heading_changes_first_to_its_sources_and_then_to_a_label(writing):
    blocks = [draft_of(sentence).sections[0].blocks for sentence in (ANNUAL, SICK)]
    sections = [
        Section(heading="Days", blocks=blocks[0]),
        Section(heading="Easy", blocks=blocks[1]),
    ]
    draft = Draft(title="Leave", sections=sections)
    for expected in ("Sickness", "Further details"):
        rework = failing(draft, "headings_supported", heading=2)
        draft = await write(writing, "Explain leave", EVIDENCE, rework=rework)
        assert (draft.title, headings(draft)) == ("Leave", ["Days", expected])


async def test_a_draft_that_loses_every_sentence_is_written_again_from_other_evidence(writing):
    rework = failing(draft_of(("Pigs fly.", "q9")), "citations_exist", 0)
    draft = await write(writing, "Explain leave", EVIDENCE, rework=rework)
    assert texts(draft) == [each.text for each in EVIDENCE]


async def test_a_question_goes_with_its_failed_answer(writing):
    evidence = found(excerpt("Q: Pets?", "A: No."), excerpt("Q: Bikes?", "A: No."))
    draft = await write(writing, "Explain the rules", evidence)
    assert texts(draft) == ["Q: Pets?", "A: No.", "Q: Bikes?", "A: No."]
    rework = failing(draft, "no_secrets", 1)
    draft = await write(writing, "Explain the rules", evidence, rework=rework)
    assert texts(draft) == ["Q: Bikes?", "A: No."]


async def test_a_question_is_not_offered_again_without_its_failed_answer(writing):
    evidence = found(excerpt("Q: What is the code?", "A: It is secret."))
    rework = failing(await write(writing, "What is the code?", evidence), "no_secrets", 1)
    assert not texts(await write(writing, "What is the code?", evidence, rework=rework))
