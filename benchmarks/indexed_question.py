"""A question on an indexed folder with the network running, from `reach run` to its exit.

    python -m benchmarks.indexed_question DATA/docs [--home FOLDER] [--goals FILE]

The questions are about Karmada's and Kueue's documentation, and nothing was tuned on them. Each is
asked once. The folder is indexed by a network that then stops, so the first question loads its
encoders. Twenty in each language follow it. `--home` keeps the index for the next run.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.reaching import network, reach, result_of
from reachnet.text.language import HAN

QUESTIONS = Path(__file__).with_name("timed_questions.txt")


@dataclass(frozen=True)
class Timing:
    question: str
    seconds: float
    by_step: dict[str, float]


def time_questions(docs: Path, home: Path | None = None, goals: Path = QUESTIONS) -> list[Timing]:
    """In the order asked. The first is the first after `reach up`."""
    with tempfile.TemporaryDirectory() as scratch:
        home = home or Path(scratch, "home")
        reach(home, "index", docs)
        with network(home):
            questions = goals.read_text("utf-8").splitlines()
            return [_ask(each, docs, home) for each in questions]


def _ask(question: str, docs: Path, home: Path) -> Timing:
    started = time.perf_counter()
    result = result_of(question, docs, home)
    seconds = time.perf_counter() - started
    if result["state"] not in ("completed", "no_evidence"):
        sys.exit(f"{question} ended as {result['state']}.")
    by_step = Counter[str]()
    for step in result["steps"]:
        by_step[step["subtask"]] += step["seconds"]
    return Timing(question, seconds, by_step)


def summary(timings: Sequence[Timing]) -> str:
    seconds = [each.seconds for each in timings]
    steps = dict.fromkeys(step for each in timings for step in each.by_step)
    medians = (
        f"{step} {statistics.median(each.by_step.get(step, 0) for each in timings):.2f}"
        for step in steps
    )
    return (
        f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s, "
        f"{sum(each <= 1 for each in seconds)} of {len(seconds)} within 1 s ({', '.join(medians)})"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("docs", type=Path)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--goals", type=Path, default=QUESTIONS)
    parser.add_argument("--each", action="store_true", help="print each question's steps")
    arguments = parser.parse_args()
    first, *rest = time_questions(arguments.docs, arguments.home, arguments.goals)
    for timing in (first, *rest) if arguments.each else ():
        steps = " ".join(f"{step} {seconds:.2f}" for step, seconds in timing.by_step.items())
        print(f"{timing.seconds:.2f}  {steps}  {timing.question}")
    print(f"First after `reach up`: {first.seconds:.2f} s")
    for name, is_chinese in (("English", False), ("Chinese", True)):
        if own := [each for each in rest if bool(HAN.search(each.question)) == is_chinese]:
            print(f"{name}: {summary(own)}")
