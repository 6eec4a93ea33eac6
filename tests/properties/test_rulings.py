from itertools import combinations
from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from reachnet.contracts.conflict import Conflict, Statement
from reachnet.contracts.draft import Block, Draft, Section, Sentence
from reachnet.contracts.evidence import Evidence
from reachnet.contracts.manuscript import Manuscript
from reachnet.contracts.standards import Amendments, Ground
from reachnet.contracts.verdict import DEFAULT_STANDARDS, Failure, Verdict
from reachnet.standards.catalog import standards_of
from reachnet_coordinator.arbitration.drafts import Candidate, Contest, Opinion, rule_on_drafts
from reachnet_coordinator.arbitration.sources import Dispute, rule_on_sources
from tests.support.properties import examples

STANDARDS = standards_of(Amendments())
TRUST = ["low", "normal", "high"]
PRECEDENCE = st.lists(st.sampled_from(get_args(Ground)), unique=True)


def evidence(name: str) -> Evidence:
    place = {"collection": "c", "source": f"{name}.md", "hash": name, "locator": "line 1"}
    return Evidence(id=name, start=0, end=1, quote=f"Said {name}.", confidence=1, **place)


@st.composite
def sides(draw, most: int = 4) -> list[list[Statement]]:
    names = [
        [f"e{side}{n}" for n in range(draw(st.integers(1, 2)))]
        for side in range(draw(st.integers(2, most)))
    ]
    statements = {
        "trust": st.sampled_from(TRUST),
        "date": st.sampled_from([None, "2024", "2025", "2025-03", "2025-03-01", "2025-11"]),
        "supersedes": st.lists(st.sampled_from([side[0] for side in names]), max_size=1),
        "origin": st.integers(0, 2),
    }
    return [
        [draw(st.builds(Statement, evidence=st.just(n), **statements)) for n in s] for s in names
    ]


def key(side) -> frozenset[str]:
    return frozenset(each.evidence for each in side)


def settle(pairs, precedence):
    known = {s.evidence: evidence(s.evidence) for pair in pairs for side in pair for s in side}
    dispute = Dispute([Conflict(sides=pair) for pair in pairs], known, precedence)
    return rule_on_sources(dispute, STANDARDS)


def overruled(settlement) -> set[frozenset[str]]:
    return {key(each.second) for each in settlement.decisions if each.ground}


@examples(60)
@given(sides(), PRECEDENCE, st.randoms(use_true_random=False))
def test_which_sources_lose_does_not_depend_on_the_order_of_finding_them(found, precedence, random):
    pairs = list(combinations(found, 2))
    shuffled = [(other[::-1], one[::-1]) for one, other in random.sample(pairs, len(pairs))]

    assert overruled(settle(pairs, precedence)) == overruled(settle(shuffled, precedence))


@examples(100)
@given(sides(), PRECEDENCE)
def test_every_conflict_is_settled_by_a_source_that_stands_or_is_shown(found, precedence):
    pairs = list(combinations(found, 2))
    settlement = settle(pairs, precedence)

    losers = overruled(settlement)
    shown = [
        {key(each.first), key(each.second)} for each in settlement.decisions if not each.ground
    ]
    assert len(losers) < len(found)
    assert not losers & {key(each.first) for each in settlement.decisions}
    for one, other in pairs:
        assert bool(losers & {key(one), key(other)}) != ({key(one), key(other)} in shown)
    for decision, ruling in zip(settlement.decisions, settlement.rulings, strict=True):
        assert ruling.standard == (decision.ground or "precedence")
        assert decision.ground in (*precedence, None)


@examples(60)
@given(sides(most=2), PRECEDENCE)
def test_the_first_ground_that_tells_two_sources_apart_decides(pair, precedence):
    [decision] = settle([pair], precedence).decisions

    alone = [settle([pair], [ground]).decisions[0] for ground in precedence]
    first = next((each for each in alone if each.ground), None)
    assert decision.ground == (first and first.ground)
    assert not first or key(decision.first) == key(first.first)
    winner, loser = decision.first, decision.second
    if decision.ground == "trust":
        assert all(TRUST.index(winner[0].trust) > TRUST.index(each.trust) for each in loser)
    if decision.ground == "date":
        dates = [each.date for each in loser if each.date]
        assert dates
        assert all(winner[0].date[: len(date)] > date for date in dates)


FAILURES = st.builds(
    Failure,
    standard=st.sampled_from(DEFAULT_STANDARDS[:3]),
    reason=st.just("Wrong."),
    sentence=st.sampled_from([None, 0, 1]),
)
OBJECTION = Failure(standard="reviewers_approve", reason="Dull.")


@st.composite
def candidates(draw) -> Candidate:
    failures = draw(st.lists(FAILURES, max_size=2))
    wording = draw(st.sampled_from(["Said {}.", "It is said by {}."]))
    cited = draw(st.sampled_from([("e1", "e1"), ("e1", "e2")]))
    sentences = [Sentence(text=wording.format(name), evidence=[name]) for name in cited]
    draft = Draft(title="T", sections=[Section(blocks=[Block(sentences=sentences)])])
    grades = [None if n in [each.sentence for each in failures] else "checked" for n in (0, 1)]
    warnings = draw(st.lists(FAILURES, max_size=1))
    return Candidate(
        "writer",
        Manuscript(draft=draft, evidence=[evidence("e1"), evidence("e2")]),
        Verdict(manuscript_hash="", failures=failures, warnings=warnings, grades=grades),
        [
            Opinion("critic", [OBJECTION] * objects)
            for objects in draw(st.lists(st.booleans(), max_size=2))
        ],
    )


REMEDIES = st.lists(st.sampled_from(["rework", "reassign", "quote", "cut"]), unique=True)


@examples(100)
@given(st.lists(candidates(), min_size=1, max_size=3), REMEDIES)
def test_no_opinion_gets_a_failed_draft_accepted_or_a_sound_one_passed_over(drafts, remedies):
    judgment = rule_on_drafts(Contest(drafts, remedies), STANDARDS)

    verdict = judgment.chosen.verdict
    assert verdict.passed == any(each.verdict.passed for each in drafts)
    assert judgment.remedy in (*remedies, "accept" if verdict.passed else "fail", "fail")
    named = {ruling.standard for ruling in judgment.rulings}
    assert named >= {failure.standard for failure in judgment.failures}
    assert named <= {*DEFAULT_STANDARDS, "reviewers_approve", "goal_covered"}
    if verdict.passed and any(each.verdict.passed and not each.objections for each in drafts):
        assert judgment.remedy == "accept"
    if judgment.remedy == "cut":
        assert any(verdict.grades)
        assert all(each.sentence is not None for each in judgment.failures)
    again = rule_on_drafts(Contest(drafts[::-1], remedies), STANDARDS).chosen.verdict
    assert (len(again.failures), len(again.warnings)) == (
        len(verdict.failures),
        len(verdict.warnings),
    )
