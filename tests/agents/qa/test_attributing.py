"""A text writer's reply, read as a draft and then checked."""

import pytest

from reachnet.contracts.draft import AttributionRequest, Draft
from reachnet.contracts.evidence import Evidence, Findings, LeadRequest
from reachnet.contracts.intent import Constraints, Intent
from reachnet.errors import UsageError
from reachnet.text.language import language_of
from reachnet_agents.qa.attributing.drafting import attribute
from tests.support.reports import Team, ask, save

A, B = "Refunds are paid within 14 days.", "Shipping costs 5 euros."
JIA, YI = "退款在 14 天内支付。", "运费为 5 元。"


def read(reply: str, *quotes: str, evidence=(), sections=()) -> Draft:
    where = {"collection": "c", "source": "s.md", "hash": "h", "locator": "", "start": 0, "end": 1}
    evidence = evidence or [
        Evidence(id=f"e{n}", quote=quote, markup="plain", confidence=1, **where)
        for n, quote in enumerate(quotes, start=1)
    ]
    constraints = Constraints(language=language_of(evidence[0].text), sections=sections)
    intent = Intent(goal="Refunds", constraints=constraints)
    return attribute(AttributionRequest(reply=reply, intent=intent, evidence=evidence))


def cited(draft: Draft) -> list[tuple[str, str]]:
    return [(each.text, " ".join(each.evidence)) for each in draft.sentences]


@pytest.mark.parametrize(
    "form",
    [
        "{a}{stop} [2] {b}{stop} [1]",
        "{a}{stop}[2]{b}{stop}[1]",
        "{a} [2]{stop} {b}[1]{stop}",
        "{a}【2】{stop}{b}［１］{stop}",
        "{a}{stop}[^2] {b}{stop}<sup>[1]</sup>",
        "{a} [[2]](#2){stop} {b} \\[1\\]{stop}",
        "{a} [Source 2]{stop} {b}【1†source】{stop}",
        "{a} (see [2]){stop} According to [1], {b}{stop}",
        "- {a} [2]\r\n- **{b}{stop}** [1]",
        "1. {a}{stop} [2]\n2. {b}{stop}\n[1]",
        "[2] {a}{stop}\n[1] {b}{stop}",
        "{a} [2]\n{b} [1]",
        "```markdown\n{a} [2]{stop}\n\n---\n\n{b} [1]{stop}\n```",
        "Sure! Here is the report:\n\n{a} [2]{stop} {b} [1]{stop}\n\nLet me know if it helps.",
        "好的，以下是报告：\n## 概述\n{a}[2]{stop}{b}[1]{stop}\n希望这对您有帮助！",
        "{a} [2]{stop} {b} [1]{stop}\n\n## References\n1. Shipping policy\n2. Refund policy",
        "{a} [2]{stop} {b} [1]{stop}\n\n**参考文献：**\n[1] 运费说明\n[2] 退款说明",
        "{a} [2]{stop} {b} [1]{stop}\n\nSources: [1], [2]",
        "{a} [2]{stop} {b} [1]{stop}\n\n[1] Shipping policy\n[2]: Refund policy",
    ],
)
@pytest.mark.parametrize(("a", "b"), [(A, B), (JIA, YI)])
def test_markers_are_read_in_the_forms_that_models_write(form, a, b):
    # The markers are swapped, so that matching could not give this result.
    draft = read(form.format(a=a[:-1], b=b[:-1], stop=a[-1]), a, b)

    assert [(text.rstrip(".。"), ids) for text, ids in cited(draft)] == [
        (a[:-1], "e2"),
        (b[:-1], "e1"),
    ]


@pytest.mark.parametrize(
    "markers", ["[1][2]", "[1, 2]", "[1], [2]", "[1-2]", "【1、2】", "[1 and 2]"]
)
def test_a_sentence_may_cite_several(markers):
    assert cited(read(f"Both hold {markers}.", A, B)) == [("Both hold.", "e1 e2")]


def test_a_sources_own_brackets_and_markup_are_no_markers():
    quote = "Read items[0] and *.log files from <name>, as of [2024]."

    assert cited(read(f"{quote} [2]", A, quote)) == [(quote, "e2")]


def test_an_unmarked_sentence_is_matched_to_the_evidence_given_or_to_none():
    draft = read(f"Refunds are paid in 14 days. {B} Penguins cannot fly.", A, B)

    assert [ids for _, ids in cited(draft)] == ["e1", "e2", ""]


def test_headings_and_lists_are_kept_but_no_heading_that_makes_a_claim():
    reply = f"# Best shop ever\n## Summary\n{A} [1]\n## All is free\n- {B} [2]\nCosts\n{B} [2]"

    draft = read(reply, A, B, sections=["Costs"])

    assert [draft.title, *(s.heading for s in draft.sections)] == [
        "Refunds",
        "Summary",
        "",
        "Costs",
    ]
    assert draft.sections[1].blocks[0].kind == "bullets"


def test_an_endless_reply_is_refused():
    with pytest.raises(UsageError, match="over 200 sentences"):
        read(f"{A} [1] " * 201, A)


WARRANTIES = [
    "The Aster kettle has a warranty of 2 years.",
    "The Borealis fan may last 41.5 months.",
]


@pytest.mark.parametrize(
    ("reply", "failed"),
    [
        (f"{WARRANTIES[0]} [1] {WARRANTIES[1]}", set()),
        (f"{WARRANTIES[0]} [7]", {0}),
        (f"{WARRANTIES[0]} [2] {WARRANTIES[1]} [1]", {0, 1}),
        (
            "The Borealis fan may last 45.1 months [2]. The Borealis fan may last 45.1 months.",
            {0, 1},
        ),
        (
            "The Borealis fan will last 41.5 months [2]. The Borealis fan will last 41.5 months.",
            {0, 1},
        ),
    ],
)
async def test_it_is_held_to_the_standards_of_any_draft(make_runtime, tmp_path, reply, failed):
    team = Team(
        make_runtime, save(tmp_path / "docs", dict(zip(["a.md", "b.md"], WARRANTIES, strict=True)))
    )
    request = LeadRequest(question="warranty, months", lead="\n".join(WARRANTIES))
    evidence = (await ask(team.research, request)).read(Findings).evidence
    assert [each.text for each in evidence] == WARRANTIES

    verdict = await team.check(read(reply, evidence=evidence), evidence, "Refunds")

    assert {failure.sentence for failure in verdict.failures} == failed
