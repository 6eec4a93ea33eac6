import re

import pytest

from reachnet.contracts.standards import Standard
from reachnet.identity.caller import Caller
from reachnet.reports.context import with_context
from reachnet.reports.html import fragment
from reachnet.standards.catalog import standards_named
from tests.support.pages import GUIDE, composed, evidence_in, request_of

KEY = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


@pytest.fixture
def context_of(runtime):
    async def read(text, quote, caller=None, standards=()):
        await runtime.sources.put("private", {"a.md": text.encode()})
        [block] = [each for each in evidence_in({"a.md": text}, "private") if quote in each.quote]
        start = text.index(quote)
        cut = block.model_copy(update={"quote": quote, "start": start, "end": start + len(quote)})
        barring = [*standards_named([]), *standards]
        page = await with_context(
            composed(request_of([cut])), runtime.sources, caller or Caller(), barring
        )
        lines = page.references[0].context
        return ["".join(f"<{t}>" if marked else t for t, marked in line.pieces) for line in lines]

    return read


async def test_a_quote_is_shown_among_its_neighbours_under_the_same_heading(context_of):
    text = "# A\n\nFar off.\n\nJust before.\n\nOne is *here*. Two is here. Three.\n\n# B\n\nOther."

    assert await context_of(text, "Two is here.") == [
        "Just before.",
        "One is here. <Two is here.> Three.",
    ]


async def test_a_row_is_shown_with_its_header(context_of):
    assert await context_of(GUIDE, "| Chengdu | 400 |") == [
        "City | Limit",
        "Shanghai | 600",
        "<Chengdu | 400>",
    ]


async def test_what_the_standards_bar_is_masked_even_where_the_context_is_cut(context_of):
    text = f"代号 Falcon 已启用。密钥每月轮换，不得外传。{'文' * 225} {KEY} 结束。"
    forbidden = Standard(id="names", check="forbidden_terms", terms=["falcon"])

    [line] = await context_of(text, "密钥每月轮换，不得外传。", standards=[forbidden])

    assert "<密钥每月轮换，不得外传。>" in line
    assert "ghp_" not in line
    assert "Falcon" not in line


async def test_a_source_that_the_caller_may_not_read_gives_no_context(context_of):
    assert await context_of("Open. Closed.", "Open.", Caller(user="li")) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"Files are in C:\park\new_*_2027. ", "It costs 5*3*2 points."),
        ("Press the ` key. ", "Then wait."),
        ("费用为单价*2。", "带*的必填。"),
    ],
)
async def test_a_quote_reads_the_same_in_its_context(context_of, first, second):
    assert await context_of(first + second, second) == [f"{first}<{second}>"]


@pytest.mark.parametrize(
    ("marks", "shown"), [("123", "123"), ("111", "123"), ("567", "567")], ids=str
)
async def test_steps_keep_their_numbers(runtime, marks, shown):
    text = "".join(map("{}. {}\n".format, marks, ["Fill in.", "Sign.", "Pay."]))
    await runtime.sources.put("private", {"a.md": text.encode()})
    page = composed(request_of(evidence_in({"a.md": text}, "private")[1:2]))

    page = await with_context(page, runtime.sources, Caller(), [])

    assert re.findall(r'data-step="(\d)"', fragment(page)) == list(shown)
