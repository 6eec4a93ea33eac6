"""Whether evidence supports a claim: first what needs no model, and then the model."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from reachnet.contracts.verification import SupportVerdict
from reachnet.models.encoders.catalog import ENGLISH_ENTAILMENT, ENTAILMENT, Encoder
from reachnet.text.language import HAN
from reachnet.text.markup import join_lines
from reachnet_agents.qa.support.answers import by_the_answer
from reachnet_agents.qa.support.entailing import Entailment, Pair, Reader, entailment_in, read_pairs
from reachnet_agents.qa.support.examining import Examination
from reachnet_agents.qa.support.findings import Claim, SourceSpan, Support
from reachnet_agents.qa.support.headings import statements_for
from reachnet_agents.qa.support.limits import lost_limit
from reachnet_agents.qa.support.quoting import quoted
from reachnet_agents.qa.support.scopes import lost_context
from reachnet_agents.qa.support.scoring import (
    Calibration,
    Features,
    features_of,
    new_terms,
    shipped_calibration,
)
from reachnet_agents.qa.support.statements import Statement, joined
from reachnet_agents.qa.support.translations import Translation, examine
from reachnet_agents.qa.support.wording import repeats_clauses

SUPPORTED = 0.5
NO_MODEL = (
    "The support checker's model could not be downloaded, so only quotes were confirmed. "
    "Check the network, or set HF_ENDPOINT to a mirror. The QA agent's log has the cause."
)

_CONTRADICTED = 0.8
_SAME_MEANING = 0.9
_TRANSLATED_GATE = 0.75

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Weighing:
    """A claim that only its score can decide."""

    examination: Examination
    chances: Entailment
    features: Features
    claim: Claim

    @cached_property
    def lost_limit(self) -> str | None:
        found = self.examination
        return lost_limit(found.claim, found.statements) or lost_context(self.claim, found)


def judge_claims(claims: Sequence[Claim], read: Reader = read_pairs) -> list[Support]:
    """One result for each claim. It blocks, so call it off the event loop."""
    return [
        each if isinstance(each, Support) else decide(each, shipped_calibration())
        for each in weigh(claims, read)
    ]


def weigh(claims: Sequence[Claim], read: Reader) -> list[Support | Weighing]:
    """Everything that does not depend on the fitted weights."""
    examined = [_examine(claim) for claim in claims]
    weighed: dict[int, Support | Weighing] = {
        place: each for place, each in enumerate(examined) if isinstance(each, Support)
    }
    unsettled = {p: each for p, each in enumerate(examined) if isinstance(each, Examination)}
    for encoder in (ENGLISH_ENTAILMENT, ENTAILMENT):
        own = {place: each for place, each in unsettled.items() if _encoder_for(each) == encoder}
        if own:
            results = _read(list(own.values()), [claims[place] for place in own], encoder, read)
            weighed.update(zip(own, results, strict=True))
    return [weighed[place] for place in range(len(claims))]


def decide(weighing: Weighing, calibration: Calibration) -> Support:
    examination, chances = weighing.examination, weighing.chances
    if isinstance(examination, Translation):
        # The regressions need shared terms. The scale is bent so that one gate serves both.
        rise = (chances.entailment - _TRANSLATED_GATE) / (1 - _TRANSLATED_GATE)
        low = calibration.gate * (chances.entailment / _TRANSLATED_GATE)
        score = calibration.gate + rise * (1 - calibration.gate) if rise >= 0 else low
    else:
        score = calibration.regressions[examination.claim.language].score(weighing.features)
    doubt = examination.doubt
    if score < SUPPORTED and chances.contradiction >= _CONTRADICTED:
        return _support(examination, "contradicted", score, doubt or "Its evidence says otherwise.")
    if score < SUPPORTED:
        return _support(examination, "unsupported", score, doubt or _shortfall(examination))
    if examination.overreach:
        return _support(examination, "unsupported", 0, examination.overreach)
    if doubt or score < calibration.gate:
        reason = (
            doubt or "Its evidence bears it out, but too loosely to publish. Keep closer to it."
        )
        return _support(examination, "supported", min(score, calibration.gate - 0.01), reason)
    if weighing.lost_limit:
        return _support(examination, "supported", score, weighing.lost_limit)
    passed = _support(examination, "supported", score, "Its evidence bears it out.")
    return replace(passed, publishable=True)


def _examine(claim: Claim) -> Support | Examination:
    stated, statements = Statement(join_lines(claim.text)), statements_for(claim)
    if not statements:
        return Support("unsupported", 0, False, "There is no evidence for it.", None)
    if source := quoted(stated, statements):
        return Support("supported", 1, True, "It quotes its evidence.", _span(source), True)
    if not stated.terms and not any(token.is_content for token in stated.tokens):
        return Support("unsupported", 0, False, "It states nothing that can be checked.", None)
    examination = examine(stated, statements)
    if isinstance(examination, Translation):
        return examination
    if answered := by_the_answer(stated, statements, claim.headings):
        return answered
    if repeats_clauses(stated.text, examination.closest.text) and not examination.fault:
        reason = "It repeats whole clauses of its evidence."
        return replace(_support(examination, "supported", 1, reason), publishable=True)
    return _faulted(examination) or examination


def _encoder_for(examination: Examination) -> Encoder:
    is_english = examination.claim.language == "en" and not isinstance(examination, Translation)
    return ENGLISH_ENTAILMENT if is_english else ENTAILMENT


def _read(
    examinations: Sequence[Examination], claims: Sequence[Claim], encoder: Encoder, read: Reader
) -> list[Support | Weighing]:
    from reachnet.models.encoders.weights import EncoderUnavailable

    try:
        pairs = list(dict.fromkeys(pair for each in examinations for pair in _pairs(each)))
        rows = dict(zip(pairs, read(encoder, pairs), strict=True))
    except EncoderUnavailable as error:
        _log.warning("%s", error)
        return [_unconfirmed(each) for each in examinations]
    results: list[Support | Weighing] = []
    for each, claim in zip(examinations, claims, strict=True):
        whole, *copies = (rows[pair] for pair in _pairs(each))
        changed = [
            _support(each, "unsupported", 0, reason)
            for (*_, reason), row in zip(each.substitutions, copies, strict=True)
            if entailment_in(row).entailment < _SAME_MEANING
        ]
        weighing = Weighing(each, entailment_in(whole), features_of(each, whole), claim)
        results.append(_faulted(each) or next(iter(changed), weighing))
    return results


def _pairs(examination: Examination) -> list[Pair]:
    """The claim with its premise, and then each altered copy with its original alone."""
    pairs = [(joined(examination.premise), examination.claim)]
    pairs += [(source, copy) for source, copy, _ in examination.substitutions]
    return [(premise.prose, hypothesis.prose) for premise, hypothesis in pairs]


def _faulted(examination: Examination) -> Support | None:
    if not (fault := examination.fault):
        return None
    verdict: SupportVerdict = "contradicted" if fault.contradicts else "unsupported"
    return _support(examination, verdict, 0, fault.reason)


def _unconfirmed(examination: Examination) -> Support:
    # A translation's closest sentence is itself a model's choice.
    by_terms = Examination(examination.claim, examination.statements)
    reason = by_terms.doubt or "It is no quote, and the model that judges the rest is unavailable."
    return replace(_support(by_terms, "unsupported", 0, reason), notice=NO_MODEL)


def _shortfall(examination: Examination) -> str:
    missing = new_terms(examination.claim, examination.statements)
    words = [t.word for t in examination.claim.tokens if t.key in missing and not HAN.match(t.key)]
    if not words or isinstance(examination, Translation):
        return "Its evidence does not say this."
    return (
        f"Its evidence does not say this, and lacks: {', '.join(list(dict.fromkeys(words))[:6])}."
    )


def _support(
    examination: Examination, verdict: SupportVerdict, score: float, reason: str
) -> Support:
    return Support(verdict, round(score, 4), False, reason, _span(examination.closest))


def _span(statement: Statement) -> SourceSpan:
    return SourceSpan(statement.evidence, statement.original)
