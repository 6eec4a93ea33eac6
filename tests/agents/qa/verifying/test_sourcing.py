import pytest

from reachnet.contracts.searching import FoundPassage
from reachnet_agents.qa.verifying.sourcing import evidence_for


def passage(source: str, text: str) -> FoundPassage:
    return FoundPassage(source=source, locator="line 1", quote=text, score=0.5, sentences=[text])


@pytest.mark.parametrize(
    ("sentence", "own", "other"),
    [
        (
            "You need Postgres 12 or newer to install the billing service.",
            "The billing service runs on Postgres 16 or newer.",
            "You need version 12 to install the mobile app.",
        ),
        (
            "国内出差的住宿上限为每晚 800 元，需要审批。",
            "国内出差的住宿上限为每晚 600 元。",
            "超过 800 元的采购需要审批。",
        ),
    ],
)
def test_a_changed_number_is_not_borne_out_by_another_document_that_has_it(sentence, own, other):
    evidence = evidence_for(sentence, [passage("own.md", own), passage("other.md", other)])
    assert [each.source for each in evidence] == ["own.md"]


def test_a_sentence_may_still_join_the_figures_of_two_documents():
    passages = [
        passage("leave.md", "Staff get 25 days of annual leave a year."),
        passage("sick.md", "Sick pay lasts 10 weeks."),
    ]
    sentence = "Staff get 25 days of annual leave a year, and sick pay lasts 10 weeks."
    assert evidence_for(sentence, passages) == passages
