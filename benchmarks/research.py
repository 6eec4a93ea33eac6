"""Ranking, answers and refusals on labelled questions.

    python -m benchmarks.research DATA/qa CACHE_FOLDER

Only the half of the questions that the weights were not fitted on is asked. The documents are
indexed whole. XQuAD's titles are left out, and HotpotQA's yes-or-no questions count for nDCG only.
"""

import argparse
import math
import re
from itertools import pairwise, product
from pathlib import Path
from statistics import mean

from benchmarks.question_sets import Asked, QuestionSet, read_set
from reachnet.contracts.intent import Intent
from reachnet.search.evidence import find_evidence
from reachnet.search.hit import Hit
from reachnet.search.meaning import Meaning
from reachnet.search.ranking import rank
from reachnet.search.shelf import Shelf
from reachnet.search.weighting import boosts_of
from reachnet.text.form import read_form
from reachnet.text.question import read_question
from reachnet_agents.writing.commission import Commission
from reachnet_agents.writing.composing import compose
from reachnet_agents.writing.excerpt import Line

BANDS = (0.0, 0.3, 0.6, 0.9, 1.01)
LANGUAGES = ("en", "zh")
QUESTIONS = sorted(Path(__file__).parent.glob("handbook_questions*.tsv"))
HANDBOOK = Path(__file__).parents[1] / "examples" / "handbook"


def rankings(asked: Asked, shelf: Shelf) -> dict[str, list[Hit]]:
    """Ours, and each of its ingredients alone. The reranker is given our shortlist."""
    question, meaning = read_question(asked.question), Meaning()
    ranking = rank(question, shelf, meaning, limit=10)
    by_reranker = sorted(ranking.candidates, key=lambda each: -each.signals["reranked"])
    return {
        "ours": [each.hit for each in ranking.candidates[:10]],
        "terms": [hit for _, hit in shelf.search(boosts_of(ranking.weights), 10)],
        "vectors": shelf.nearest(meaning.vectors([question.text])[0], 10)[:10],
        "reranker": [each.hit for each in by_reranker[:10]],
    }


def ndcg(asked: Asked, hits: list[Hit]) -> float:
    """At 10, by document."""
    sources = dict.fromkeys(hit.source for hit in hits)
    gain = sum(1 / math.log2(n + 2) for n, name in enumerate(sources) if name in asked.sources)
    return gain / sum(1 / math.log2(n + 2) for n in range(min(len(asked.sources), 10)))


def report_answers(questions: list[Asked], shelf: Shelf) -> None:
    answered, leads = 0, []
    for asked in questions:
        if evidence := find_evidence(asked.question, shelf, Meaning()).evidence:
            intent = Intent(goal=asked.question, constraints=read_form(asked.question)[1])
            opening = compose(map(Line.quoting, evidence), Commission.of(intent)).sentences[:3]
            answered += asked.is_answered_in("".join(each.text for each in opening))
            leads.append((evidence[0].confidence, evidence[0].source in asked.sources))
    print(f"  answer in the first three sentences {answered / len(questions):.1%}")
    print(f"  no evidence, though covered         {1 - len(leads) / len(questions):.1%}")
    for low, high in pairwise(BANDS):
        if band := [lead for lead in leads if low <= lead[0] < high]:
            stated, right = (mean(values) for values in zip(*band, strict=True))
            print(f"  confidence {stated:.2f}: the source is right for {right:.2f} of {len(band)}")


def measure(whole: QuestionSet, cache: Path) -> None:
    unseen = whole.half(1)
    shelf, questions = unseen.shelf(cache), unseen.questions
    print(f"{whole.name}: {len(questions)} questions")
    found = [(each, rankings(each, shelf)) for each in questions]
    scores = (f"{way} {mean(ndcg(q, hits[way]) for q, hits in found):.3f}" for way in found[0][1])
    print(f"  nDCG@10: {', '.join(scores)}")
    if answerable := [each for each in questions if each.answers]:
        report_answers(answerable, shelf)
    if "xquad" in whole.name:
        shelf = unseen.left_out().shelf(cache)
        silent = mean(not find_evidence(q.question, shelf, Meaning()).evidence for q in questions)
        print(f"  no evidence, article left out       {silent:.1%}", flush=True)


def measure_handbook(questions: Path, cache: Path) -> None:
    """Paraphrases, and questions on the handbook's own subjects that it does not answer."""
    rows = [line.split("\t") for line in questions.read_text("utf-8").splitlines()[2:]]
    for (column, asked_in), written_in in product(enumerate(LANGUAGES), LANGUAGES):
        documents = {
            path.name: path.read_text("utf-8") for path in HANDBOOK.glob(f"{written_in}/*")
        }
        shelf = QuestionSet("handbook", documents, {}, []).shelf(cache)
        found = [(row[2], find_evidence(row[column], shelf, Meaning()).evidence) for row in rows]
        answered = [
            any(re.search(rf"(?<![\d,])(?:{figure})(?![\d,])", each.text) for each in evidence)
            for figure, evidence in found
            if figure
        ]
        refused = [not evidence for figure, evidence in found if not figure]
        print(
            f"{questions.stem}, {asked_in} on {written_in}: "
            f"answered {sum(answered)} of {len(answered)}, "
            f"no evidence for {sum(refused)} of {len(refused)} uncovered"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path, help="where vectors are kept between runs")
    parser.add_argument("--only", nargs="+", help="the names of some of the sets")
    arguments = parser.parse_args()
    sets = {folder.name: read_set(folder) for folder in sorted(arguments.data.iterdir())}
    sets["across"] = sets["xquad-en"].on(sets["xquad-zh"])
    arguments.cache.mkdir(parents=True, exist_ok=True)
    for questions in QUESTIONS:
        measure_handbook(questions, arguments.cache)
    for name in arguments.only or sets:
        measure(sets[name], arguments.cache)
