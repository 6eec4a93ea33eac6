"""Whether the best excerpts are on a question's subject but lack the very thing that it asks of.

A word of the question that they do not hold is either a paraphrase, as "vacation" is of "leave",
or something that they never speak of, as "marriage" is in "marriage leave".
"""

from collections.abc import Sequence

from reachnet.search.answers import Answer, as_read
from reachnet.search.candidate import Ranking
from reachnet.search.meaning import Meaning, Method
from reachnet.search.weighting import coverage, subjects_of
from reachnet.text.question import keywords_of, subject_words, written_words

CLEAR = 1.5
POOR = -1.0
"""In the reranker's log odds. Only between the two must a word be shown to be in the way."""
MOST_SUBJECTS = 4
LEAST_SHARE = 0.2
MOSTLY_HELD = 0.6
"""A long question, or one that is mostly matched, has words that no answer need take up."""
PARTLY_HELD = 0.24
"""With less of its weight matched, a question is in words or a language of its own."""
COUNTERPART = 0.78
"""Two words whose vectors are this alike may stand for each other."""
IN_THE_WAY = 0.03
NO_HELP: dict[Method, float] = {"english": 0.01, "multilingual": -0.01}
"""How much more like the excerpt the question becomes without the word. The English reranker
reads many a paraphrase poorly, so less is made of that."""
WORDS_COMPARED = 60


def is_near_miss(ranking: Ranking, answers: Sequence[Answer], meaning: Meaning) -> bool:
    if not answers or ranking.method not in NO_HELP or ranking.candidates[0].exactness:
        return False
    answers = sorted(answers, key=lambda each: -each.signals["excerpt_reranked"])
    best = answers[0].signals
    reading = max(best["excerpt_reranked"], *(each.signals["reranked"] for each in answers))
    is_in_their_words = best.get("coverage", 0.0) >= PARTLY_HELD
    if reading >= CLEAR or not is_in_their_words or not (lacking := _lacking(ranking, answers)):
        return False
    least = NO_HELP[ranking.method] if reading < POOR else IN_THE_WAY
    texts = [as_read(each.finding.hit, each.finding.excerpt) for each in answers]
    question = ranking.question.text
    shortened = [" ".join(question.replace(word, "", 1).split()) for word in lacking]
    vectors = meaning.vectors([texts[0], question, *shortened])
    gains = (vectors[2:] - vectors[1]) @ vectors[0]
    idle = [word for word, gain in zip(lacking, gains, strict=True) if gain > least]
    return bool(idle) and not _have_counterparts(idle, " ".join(texts), meaning)


def _lacking(ranking: Ranking, answers: Sequence[Answer]) -> list[str]:
    """The question's weighty words that the answers' passages do not hold."""
    held = frozenset[str]().union(*(each.finding.hit.terms for each in answers))
    subjects = subjects_of(ranking.weights)
    if len(subjects) > MOST_SUBJECTS or coverage(ranking.weights, held) >= MOSTLY_HELD:
        return []
    least = LEAST_SHARE * sum(ranking.weights.values())
    lacking = {
        keyword
        for keyword in subjects
        if ranking.weights[keyword] >= least and keyword.share_in(held) < 0.5
    }
    words = dict.fromkeys(written_words(ranking.question.text))
    return [word for word in words if lacking.intersection(keywords_of(word))]


def _have_counterparts(words: Sequence[str], text: str, meaning: Meaning) -> bool:
    said = list(dict.fromkeys(subject_words(text)))
    if not 0 < len(said) <= WORDS_COMPARED:
        return True
    vectors = meaning.vectors([*words, *said])
    likenesses = vectors[: len(words)] @ vectors[len(words) :].T
    return bool(likenesses.max(axis=1).min() >= COUNTERPART)
