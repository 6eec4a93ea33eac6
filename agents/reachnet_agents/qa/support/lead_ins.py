"""Lists whose lead-in turns their items round: under "You must not:", "Smoke." is no advice."""

from collections.abc import Iterator, Sequence

from reachnet.documents.spans import Span
from reachnet.text.bans import announces_bans, forbids
from reachnet.text.patterns import lazy_regex
from reachnet.text.sentences import leads_in, sentence_spans
from reachnet_agents.qa.support.distortions import Distortion
from reachnet_agents.qa.support.lexicon import normal
from reachnet_agents.qa.support.statements import Statement
from reachnet_agents.qa.support.tokens import positions

_NOT = (
    r"(?:\b(?:not|never|cannot|none|no longer|no one|no circumstances)|n't)\b"
    r"(?! (?:limited|only|an?|forget|matter|exceed|later|less|more|longer than|surpris\w+)\b)"
)
_DENYING = lazy_regex(
    rf"(?i){_NOT}(?: [\w-]+){{0,3}}$|^no\b.* (?:for|on|to|in|may|shall)$"
    rf"|{_NOT} (?:be )?(?:\w+ )?(?:(?:to|for|in|on|with) )?(?:any of )?(?:the following|these)\b"
    rf"|^(?:none of )(?:the following|these)\b|^(?:the following|these)\b.*{_NOT}"
    r"|不(?:[能可要应再](?!超过|[低高少多]于)|包[括含]|支持|适用|属于|享[受有]|承担|接受|提供|报销|计入)"
    r"|无[法权]|不在.*[内列]$"
)
_POINTER = lazy_regex(r"^(?:以下|下列)(?:情[况形]|行为|项目|费用|人员|物品)")
_DONTS = lazy_regex(r"(?i)(?:\bthe )?\bdon['’]ts$")
_OUTRIGHT = lazy_regex(r"(?i)\b(?:(?:must|may|shall|should) (?:not|never)|prohibited|forbidden)$")
_ASIDE = lazy_regex(
    r"(?i)\b(?:if|when|unless|why|because|whether|reasons?|who (?:do|does|have|has))\b.*"
    r"|(?:如果|若).*?(?=不得|禁止|严禁|$)|.*的\w{0,4}(?=请|应|须)|.*(?:时|原因|[办方]法|步骤)$"
)
# A "not" in these denies nothing that the sentence states, as in "Leave without a badge."
_QUALIFIER = lazy_regex(
    r"(?i)\bwithout\b|\b(?:if|when|unless)\b[^,]*"
    r"|\b(?:that|which|who) (?:is|are|was|were|do|does|did|has|have|can) ?(?:not|n't)\b"
    r"|未[经获按]|不按"
)
_REFUSAL = lazy_regex(
    r"(?i)^(?:no|nobody|none)\b|\b(?:never|cannot)\b|n't\b"
    r"|\b(?:is|are|do|does|will|can) (?:not|no)\b|不[能可要应会]|不(?:包[括含]|支持|适用)|无[法权]"
)
_PREDICATE = lazy_regex(
    r"(?i)(?<!that )(?<!which )(?<!who )\b(?:is|are|must|may|will|shall|should|can)\b"
    r"|必须|应当|可以|将[被受予]"
)
_CLAUSE = lazy_regex(r"[,;]")
_MARKER = lazy_regex(r"(\s*)(?:[-*+•] |\d{1,2}[.)] |\d{1,2}、|[(（](?:\w|十\w)[)）] ?)")
_ON_ITS_POINT = 0.6
_LONGEST_LEAD_IN = 200


def denies_its_items(lead_in: str) -> bool:
    if not leads_in(lead_in):
        return False
    ending = normal(lead_in[-_LONGEST_LEAD_IN:]).rstrip(":.。 ")
    is_outright = bool(_OUTRIGHT.search(ending)) and announces_bans(ending)
    clause = _ASIDE.sub("", _CLAUSE.split(ending)[-1]).strip()
    return is_outright or announces_bans(clause) or bool(_DENYING.search(clause))


def denials_over(blocks: Sequence[tuple[str, int]], heading: str = "") -> Iterator[str]:
    """For each text and its depth in lists: the lead-in or heading that denies it, or nothing."""
    above: dict[int, str] = {}
    for text, depth in blocks:
        above = {level: each for level, each in above.items() if level < depth}
        lead_ins = [each for each in above.values() if leads_in(each)]
        denials = [each for each in lead_ins if denies_its_items(each)]
        # A whole statement, such as "Breaches are reported.", is no entry in a list of bans.
        if depth and not lead_ins and announces_bans(heading) and not _PREDICATE.search(text):
            denials = [heading]
        # "Never smoke." needs no help from "The following is forbidden:".
        yield denials[-1] if denials and not _refuses(normal(text)) else ""
        above[depth] = _last_sentence(text) if leads_in(text) else text


def denials_of(spans: Sequence[Span], heading: str = "") -> Iterator[str]:
    blocks = [(span.text, span.depth + (span.kind in ("bullet", "step"))) for span in spans]
    return denials_over(blocks, heading)


def under(denial: str, item: str) -> str:
    """The item as one sentence with what denies it."""
    if not denial:
        return item
    lead_in = _POINTER.sub("", denial[-_LONGEST_LEAD_IN:]).rstrip(":：.。 ")
    lead_in = _DONTS.sub("Do not", lead_in)
    return lead_in + (": " if denial[0].isascii() else "：") + item


def with_denials(text: str) -> str:
    """Plain text, with each item of a denied list joined to its lead-in."""
    lines = [line for line in text.split("\n") if line.strip()]
    markers = list(map(_MARKER.match, lines))
    if not any(markers):
        return text
    blocks = [
        (line[marker.end() :], 1 + len(marker[1])) if marker else (line.strip(), 0)
        for line, marker in zip(lines, markers, strict=True)
    ]
    joined = {
        line: f"\n{under(denial, item)}\n"
        for line, (item, _), denial in zip(lines, blocks, denials_over(blocks), strict=True)
        if denial
    }
    return "\n".join(joined.get(line, line) for line in text.split("\n"))


def lost_denial(claim: Statement, source: Statement) -> Distortion | None:
    """If the claim asserts an item that its source's lead-in denies."""
    lead_in, colon, items = source.text.partition(":")
    if not denies_its_items(lead_in + colon) or _refuses(claim.text) or _refuses(items.strip()):
        return None
    listed, own = Statement(items), claim.terms - Statement(lead_in).terms
    is_turned = is_negative(claim) and not is_negative(listed)
    if is_turned or not len(own & listed.terms) >= _ON_ITS_POINT * len(own) > 0:
        return None
    return Distortion("negation", f"Its evidence lists this under “{lead_in[-80:]}”.")


def borrowed_denial(claim: Statement, statements: Sequence[Statement]) -> Distortion | None:
    """If the claim gives one list's lead-in to what stands outside that list."""
    for each in statements:
        lead_in, colon, item = each.text.partition(":")
        opening = Statement(lead_in)
        if not (
            item and set(opening.keys) <= set(claim.keys) and denies_its_items(lead_in + colon)
        ):
            continue
        own = claim.terms - opening.terms
        saying = [s for s in statements if len(own & s.terms) >= _ON_ITS_POINT * len(own) > 0]
        if saying and not any(is_negative(s) or s.text.startswith(lead_in) for s in saying):
            return Distortion(
                "negation", f"Its evidence does not list this under “{lead_in[-80:]}”."
            )
    return None


def is_negative(statement: Statement) -> bool:
    tokens = Statement(_QUALIFIER.sub(" ", statement.text)).tokens
    is_refused = "forbidden" in positions(tokens, "permission") or forbids(statement.text)
    return is_refused or bool(positions(tokens, "negation"))


def _refuses(text: str) -> bool:
    """As "Never smoke." does. "Not wearing a helmet" only names what may be forbidden."""
    return forbids(text) or bool(_REFUSAL.search(_QUALIFIER.sub(" ", text)))


def _last_sentence(text: str) -> str:
    return text[max((start for start, _ in sentence_spans(text)), default=0) :]
