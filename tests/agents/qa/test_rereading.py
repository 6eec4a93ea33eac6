import datetime

import pytest

from reachnet.contracts.evidence import Evidence
from reachnet_agents.qa.rereading import Rereading, rereading_node
from tests.support.files import Text, column, pdf, read
from tests.support.tasks import new_context

SENTENCE = "The warranty lasts 24 months."
TERMS = pdf(
    [Text("Terms", y=650, size=20), *column("Effective 1 March 2026")],
    column(f"Keep the receipt. {SENTENCE}"),
)


@pytest.fixture
def fault(make_runtime):
    runtime = make_runtime("qa")
    node = rereading_node(runtime.sources)
    runtime.executor.grant([node])

    async def fault_in(document, words, **changes):
        await runtime.sources.put("c", {document.name: document.content})
        passage = document.passages[-1]
        block = passage.spans[-1]
        span = block.slice(block.quote.index(words), block.quote.index(words) + len(words))
        names = ("locator", "start", "end", "quote", "kind", "markup")
        fields = {name: getattr(span, name) for name in names}
        fields |= {"headings": passage.headings, "date": document.date} | changes
        evidence = Evidence(
            id="e1",
            collection="c",
            source=document.name,
            hash=document.hash,
            confidence=1,
            **fields,
        )
        reread = await runtime.executor.invoke(node, Rereading(evidence=[evidence]), new_context())
        return reread.faults.get("e1")

    return fault_in


@pytest.mark.parametrize("changes", [{}, {"date": None}])
async def test_a_quote_from_a_pdf_is_borne_out_by_what_was_stored(fault, changes):
    assert await fault(read("terms.pdf", TERMS), SENTENCE, **changes) is None


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"quote": SENTENCE.replace("24", "36")}, "does not hold"),
        ({"locator": "p. 1"}, "p. 2"),
        ({"headings": ["Audited"]}, "headings"),
        ({"kind": "code"}, "kind"),
        ({"markup": "markdown"}, "markup"),
        ({"date": datetime.date(2027, 1, 1)}, "date"),
    ],
)
async def test_each_forged_field_is_a_fault(fault, changes, named):
    assert named in await fault(read("terms.pdf", TERMS), SENTENCE, **changes)


async def test_a_quote_clipped_from_its_sentence_or_row_is_a_fault(fault):
    assert "clipped" in await fault(read("terms.pdf", TERMS), "lasts 24 months.")
    assert "clipped" in await fault(read("a.csv", "Item,Price\nDesk,300\n"), "Desk | 30")


async def test_a_comment_is_not_part_of_its_source(fault):
    document = read("a.md", "<!-- It is free. -->\n\nIt costs 5.")
    forged = {"quote": "It is free.", "start": 5, "end": 16, "locator": "line 1"}
    assert "not within" in await fault(document, "It costs 5.", **forged)
