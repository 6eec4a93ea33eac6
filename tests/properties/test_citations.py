"""From a file's bytes to what QA reads again from the store."""

import re

from hypothesis import given
from hypothesis import strategies as st

from reachnet.contracts.evidence import Evidence
from reachnet.documents.reading import read_document
from reachnet.documents.spans import Span
from reachnet.search.excerpts import excerpts_of
from reachnet_agents.qa.rereading import _reread
from tests.support.properties import examples

MARKS = ["# ", "- ", "1. ", "> ", "    ", "```", "**", "| a | b |\n|-|-|\n| 1 | 2 |\n", "<p>", ","]
WORDS = [
    "Leave is paid. ",
    "年假为五天。",
    "Items:",
    "e\u0301",
    "😀",
    "ß",
    "𠮷",
    "&amp;",
    "---\nx: 1\n---\n",
]
SPACES = ["\n", "\n", "\n\n", "\t", "\u00a0", "\u3000", "\u2028", "\x85", "\x0c", "\u200b"]
TEXTS = st.lists(st.sampled_from(MARKS + WORDS * 2 + SPACES), min_size=2, max_size=20).map("".join)
NAMES = st.sampled_from(["a.md", "a.txt", "a.rst", "a.html", "a.csv"])


def quotes_in(name: str, content: bytes):
    document = read_document(name, content)
    origin = {"collection": "c", "source": name, "hash": document.hash, "confidence": 1}
    fields = ("locator", "start", "end", "quote", "kind", "markup", "depth")
    found = [
        origin | {"headings": passage.headings} | {each: getattr(span, each) for each in fields}
        for passage in document.passages
        for excerpt in excerpts_of(passage)
        for span in excerpt.spans
    ]
    return document, [Evidence(id=f"e{number}", **each) for number, each in enumerate(found)]


@examples(250)
@given(TEXTS, NAMES)
def test_qa_finds_each_quote_at_its_offsets_and_not_beside_them(text, name):
    document, quotes = quotes_in(name, text.encode())
    moved = [q.model_copy(update={"start": q.start + 1, "end": q.end + 1}) for q in quotes]
    moved = [q for q in moved if document.text[q.start : q.end] != q.quote]

    assert not quotes or _reread(quotes, document.content, []).faults == {}
    assert not moved or len(_reread(moved, document.content, []).faults) == len(moved)


@examples(150)
@given(
    TEXTS,
    st.sampled_from(["a.md", "a.txt", "a.rst"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_quote_is_on_its_stated_lines_however_the_file_was_saved(text, name, encoding, line_end):
    _, quotes = quotes_in(name, text.replace("\n", line_end).encode(encoding))

    assert quotes == quotes_in(name, text.encode())[1]
    for each in quotes:
        numbers = [int(number) for number in re.findall(r"\d+", each.locator)]
        assert each.quote in "\n".join(text.split("\n")[numbers[0] - 1 : numbers[-1]])
        assert numbers[-1] - numbers[0] == each.quote.count("\n")


@examples(60)
@given(st.lists(st.text("ab\n", min_size=1, max_size=5), min_size=1, max_size=4), st.data())
def test_a_slice_of_a_span_names_just_the_pages_that_it_is_on(pages, data):
    page_of = [number for number, page in enumerate(pages, 1) for _ in page]
    starts = tuple((page_of.index(number), number) for number in range(1, len(pages) + 1))
    span = Span("prose", 7, 0, "".join(pages), pages=starts)
    start = data.draw(st.integers(0, len(page_of) - 1))
    end = data.draw(st.integers(start + 1, len(page_of)))

    part = span.slice(start, end)

    assert (part.start, part.end) == (7 + start, 7 + end)
    assert [page for _, page in part.pages] == sorted(set(page_of[start:end]))
