"""Whether a claim drops a limit that its evidence leaves to a heading or an earlier sentence."""

from itertools import takewhile

from reachnet.text.sentences import leads_in, leans_back
from reachnet_agents.qa.support.examining import Examination
from reachnet_agents.qa.support.findings import Claim
from reachnet_agents.qa.support.limits import limits_what_follows, lost_scope
from reachnet_agents.qa.support.statements import statements_of


def lost_context(claim: Claim, examination: Examination) -> str | None:
    """Why the claim, with the headings that it stands under, says more than its source."""
    source = examination.closest
    own = slice(source.evidence, source.evidence + 1)
    same_text = (each for each in examination.statements if each.evidence == source.evidence)
    # The source may be a run of sentences.
    ahead = takewhile(lambda each: not source.original.startswith(each.original), same_text)
    earlier = [each.text for each in (*statements_of(claim.before[own]), *ahead)]
    scopes = [heading for trail in claim.headings[own] for heading in trail]
    scopes += [each for each in earlier if leads_in(each) or limits_what_follows(each)]
    scopes += earlier[-1:] if leans_back(source.text) else []
    return lost_scope(f"{examination.claim.text} ; {claim.above}", source.text, scopes)
