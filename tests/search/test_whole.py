import pytest

from reachnet.contracts.evidence import Findings
from reachnet.documents.reading import read_document
from reachnet.errors import RunError
from reachnet.search.index import Index
from reachnet.search.shelf import Volume
from reachnet.search.whole import MAX_QUOTES, with_whole


def volume_of(count):
    items = [f"Fix fault {number}" for number in range(count)]
    text = "# Commits\n\nThese landed:\n\n" + "".join(f"- {i}\n" for i in items)
    index = Index("week")
    index.replace([read_document("log.md", text.encode())])
    return Volume(index, None, is_whole=True), items


def test_a_long_list_is_quoted_to_its_end_and_fills_the_gap_of_its_heading():
    volume, items = volume_of(MAX_QUOTES - 1)
    found = with_whole(Findings(gaps=["commits", "Risks"]), [volume])
    assert [each.text for each in found.evidence] == ["These landed:", *items]
    assert found.gaps == ["Risks"]


def test_more_than_the_limit_is_refused_and_not_cut():
    with pytest.raises(RunError, match="over 300"):
        with_whole(Findings(), [volume_of(MAX_QUOTES)[0]])
