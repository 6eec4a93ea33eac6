from reachnet.contracts.draft import WritingRequest
from reachnet.contracts.evidence import Evidence
from reachnet.contracts.intent import Constraints, Intent
from reachnet.contracts.standards import Amendments
from reachnet.standards.catalog import standards_of
from reachnet_coordinator.outsiders.briefs import writing_brief

KEY = "ghp_" + "a1B2" * 9


def test_a_text_writer_gets_the_form_and_numbered_quotes_but_no_file_name_or_secret():
    where = {"collection": "c", "source": "payroll.md", "hash": "h", "locator": "", "start": 0}
    evidence = [
        Evidence(id=name, quote=quote, end=1, confidence=1, **where)
        for name, quote in [("e7", "年假有 25 天。"), ("e2", f"令牌是 {KEY} 。")]
    ]
    constraints = Constraints(language="zh", max_sentences=3, sections=["背景", "结论"])
    request = WritingRequest(intent=Intent(goal="年假", constraints=constraints), evidence=evidence)

    brief = writing_brief(request, standards_of(Amendments()))

    assert all(each in brief for each in ("\n[1] 年假有 25 天。\n[2] 令牌", "3 句", "背景、结论"))
    assert KEY not in brief
    assert "payroll" not in brief
