"""Which excerpts of the best passages answer a question."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from reachnet.search.candidate import Candidate, Ranking
from reachnet.search.excerpts import Excerpt, excerpts_of
from reachnet.search.fitted import Signals, score
from reachnet.search.hit import Hit
from reachnet.search.meaning import Meaning
from reachnet.search.weighting import Weights, coverage
from reachnet.text.numbers import numbers_in
from reachnet.text.terms import terms_of

PASSAGES_READ = 4
PASSAGE_MARGIN = 4.0
"""A passage that scores this far under the best is not searched for the answer."""
LINKED_READ = 2
EXCERPTS_READ = 8
"""From one passage. Those that hold most of the question's words are taken."""


@dataclass(frozen=True)
class Finding:
    hit: Hit
    excerpt: Excerpt
    confidence: float
    part: str = ""


@dataclass(frozen=True)
class Answer:
    finding: Finding
    signals: Signals
    score: float


def rank_answers(
    ranking: Ranking, candidates: Sequence[Candidate], meaning: Meaning
) -> list[Answer]:
    offers = [(each, excerpt) for each in candidates for excerpt in _excerpts(ranking, each.hit)]
    pairs = [(ranking.question.text, as_read(each.hit, excerpt)) for each, excerpt in offers]
    logits = meaning.rerank(ranking.method, pairs)
    if not offers:
        return []
    lead = logits.index(max(logits))
    unanswered = _unanswered(ranking, *offers[lead])
    compares = len({each.hit.source for each in candidates if each.signals.get("named")}) > 1
    answers = []
    for place, ((candidate, excerpt), logit) in enumerate(zip(offers, logits, strict=True)):
        signals = {**ranking.standing(candidate), **_signals(ranking, candidate, excerpt)}
        signals |= {
            "excerpt_reranked": logit,
            "excerpt_completes": coverage(unanswered, set(terms_of(excerpt.focus.text))),
            "falls_short": (place == lead) * sum(unanswered.values()),
            "opens_compared": compares * bool(signals.get("named")) * signals["opens"],
        }
        if signals.get("linked"):
            # It is not expected to match the question, so its shortfalls weigh differently.
            signals |= {
                "is_linked": 1,
                "linked_behind": signals["behind"],
                "linked_reranked": logit,
            }
        finding = Finding(candidate.hit, excerpt, ranking.confidence(candidate))
        answers.append(Answer(finding, signals, score("answer", ranking.method, signals)))
    return sorted(answers, key=lambda answer: -answer.score)


def worth_reading(ranking: Ranking, candidates: Sequence[Candidate]) -> list[Candidate]:
    by_body: dict[str, Candidate] = {}
    for each in candidates:
        by_body.setdefault(each.hit.body or each.hit.code, each)
    candidates = list(by_body.values())
    least = candidates[0].score(ranking.method) - PASSAGE_MARGIN
    close = [each for each in candidates[:PASSAGES_READ] if each.score(ranking.method) >= least]
    # What the best passage leads to matches the question poorly, and may still hold its answer.
    linked = [each for each in candidates if each.is_linked and each not in close]
    return close + linked[:LINKED_READ]


def without_repeats(findings: Iterable[Finding]) -> Iterator[Finding]:
    said: set[str] = set()
    for finding in findings:
        if not finding.excerpt.is_among(said):
            said.update(span.text for span in finding.excerpt.spans)
            yield finding


def _excerpts(ranking: Ranking, hit: Hit) -> list[Excerpt]:
    def held(excerpt: Excerpt) -> float:
        terms = terms_of(hit.with_columns(excerpt.focus))
        return coverage(ranking.weights, set(terms))

    wanted = (
        each
        for each in excerpts_of(hit.passage)
        if ranking.question.wants_date or not each.is_dateline or held(each)
    )
    return sorted(wanted, key=held, reverse=True)[:EXCERPTS_READ]


def _unanswered(ranking: Ranking, candidate: Candidate, excerpt: Excerpt) -> Weights:
    """The question's words that an excerpt lacks, each with its share of the whole weight."""
    said = {*terms_of(excerpt.focus.text), *candidate.hit.heading_terms}
    whole = sum(ranking.weights.values())
    lacking = (word for word in ranking.weights if word.share_in(said) < 0.5)
    return {word: ranking.weights[word] / whole for word in lacking}


def as_read(hit: Hit, excerpt: Excerpt) -> str:
    focus = excerpt.focus
    if excerpt.is_exchange:
        return hit.under_headings(" ".join(map(hit.with_columns, excerpt.spans[:5])))
    before = [span for span in excerpt.spans if span.start < focus.start and span.kind == "prose"]
    # A list's lead-in says what the item is, and a lead-in says nothing without its list.
    lead_in = before[-1:] if focus.kind != "prose" else []
    listed = [span for span in excerpt.spans if span.start > focus.start and not lead_in][:4]
    spans = [*lead_in, focus, *(listed if focus.kind == "prose" else [])]
    return hit.under_headings(" ".join(hit.with_columns(span) for span in spans))


def _signals(ranking: Ranking, candidate: Candidate, excerpt: Excerpt) -> Signals:
    hit, focus, question = candidate.hit, excerpt.focus, ranking.question
    own = set(terms_of(hit.with_columns(focus)))
    earlier = [span for span in excerpt.spans if span.start < focus.start]
    context = {*hit.heading_terms, *terms_of(" ".join(span.text for span in earlier))}
    asked = set(numbers_in(question.text))
    return {
        "excerpt_coverage": coverage(ranking.weights, own, context),
        "gives_number": question.wants_number and not asked.issuperset(numbers_in(focus.text)),
        "opens": focus.start == hit.passage.spans[0].start,
        "length": min(len(focus.text.encode()), 300) / 300,
        "leans": min(sum(span.kind == "prose" for span in earlier), 2),
    }
