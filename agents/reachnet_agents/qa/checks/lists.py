"""Whether a quoted list item keeps the lead-in that denies it."""

from reachnet.text.bans import announces_bans
from reachnet_agents.qa.checks.review import Objection, Objections, Review
from reachnet_agents.qa.support.lead_ins import denies_its_items


def bare_items(review: Review) -> Objections:
    for position, cited in review.citations:
        denial = review.denials.get(cited.id)
        is_quoted = review.sentences[position].text == cited.text
        if denial and is_quoted and not _is_denied(review, position):
            reason = f"Its source lists it under “{denial[-80:]}”, which it must follow."
            yield Objection(reason, position)


def _is_denied(review: Review, position: int) -> bool:
    heading = review.headings_above[position]
    for place in reversed(range(position)):
        earlier = review.sentences[place]
        if review.headings_above[place] != heading:
            break
        if denies_its_items(earlier.text):
            return True
        if not any(each.kind in ("bullet", "step") or each.depth for each in review.cited(earlier)):
            break
    return announces_bans(heading or review.draft.title)
