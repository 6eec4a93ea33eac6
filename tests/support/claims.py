"""What the support checker makes of one claim."""

from reachnet_agents.qa.support import Claim, Support, judge_claims
from reachnet_agents.qa.support.distortions import Distortion
from reachnet_agents.qa.support.examining import Examination
from reachnet_agents.qa.support.headings import statements_for
from reachnet_agents.qa.support.statements import Statement
from tests.support.encoders import require_encoders


def judged(claim: str, evidence: str, under: str = "") -> Support:
    require_encoders()
    return judge_claims([Claim(claim, [evidence], [[under]] if under else [])])[0]


def fault_of(claim: str, evidence: str) -> Distortion | None:
    """By the rules alone."""
    return Examination(Statement(claim), statements_for(Claim(claim, [evidence]))).fault
