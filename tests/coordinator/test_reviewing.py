from reachnet.a2a.content import Content
from reachnet.contracts.goal import Step
from reachnet.contracts.manuscript import Manuscript
from reachnet.contracts.verdict import Failure, Verdict
from reachnet_coordinator.journal import Delivery
from reachnet_coordinator.reviewing import opinion_of
from tests.support.reports import draft_of

MANUSCRIPT = Manuscript(draft=draft_of(("年假有 25 天。", "E1")), evidence=[])


def objection_for(reason: str) -> str:
    failures = [Failure(standard="tone", reason=reason)]
    verdict = Verdict(manuscript_hash=MANUSCRIPT.hash, failures=failures)
    step = Step(agent="critic", subtask="check", state="completed")
    [objection] = opinion_of(
        Delivery(step=step, content=Content.of(verdict)), MANUSCRIPT
    ).objections
    return objection.reason


def test_a_long_objection_without_spaces_keeps_its_beginning():
    assert objection_for("语气太生硬。" * 100).startswith("critic objects, by tone. 语气太生硬。")


def test_a_long_objection_is_not_cut_inside_what_may_be_a_secret():
    reason = objection_for("长" * 260 + "ghp_" + "a1B2" * 9)

    assert reason.endswith("长…")
