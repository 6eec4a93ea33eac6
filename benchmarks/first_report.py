"""A first report on an unindexed folder against `reach index`, and term indexing at ten times that.

    python -m benchmarks.first_report DATA/docs

Each command starts its own network on a fresh home, so start-up and loading the encoders count.
The encoders must have been downloaded.
"""

import argparse
import resource
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.reaching import reach
from reachnet.documents.reading import read_file
from reachnet.search.index import Index
from reachnet.search.weighting import boosts_of, weigh
from reachnet.text.question import read_question

GOALS = [
    "How does preemption work in Kueue?",
    "What is the default value of the cluster monitor grace period?",
    "Karmada 如何实现故障迁移？",
]
FILES_A_BATCH = 1_000


def seconds_of(*arguments: object) -> float:
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        reach(Path(folder, "home"), *arguments)
        return time.perf_counter() - started


def term_index(docs: Path, copies: int) -> str:
    paths = [path for path in sorted(docs.rglob("*")) if path.is_file()]
    files = [(f"{copy}/{p.relative_to(docs)}", p) for copy in range(copies) for p in paths]
    with tempfile.TemporaryDirectory() as folder:
        started, index = time.perf_counter(), Index("docs", Path(folder))
        for start in range(0, len(files), FILES_A_BATCH):
            index.replace([read_file(*each) for each in files[start : start + FILES_A_BATCH]])
        seconds = time.perf_counter() - started
        searches = [search_seconds(index, goal) for goal in GOALS * 10]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"{copies:2} x: {index.size:7,} passages in {seconds:5.1f} s, peak {megabytes:.0f} MB, "
        f"term search {1000 * statistics.median(searches):.1f} ms"
    )


def search_seconds(index: Index, goal: str) -> float:
    started = time.perf_counter()
    index.search(boosts_of(weigh(read_question(goal), index.frequency, index.size)), 30)
    return time.perf_counter() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("docs", type=Path)
    docs = parser.parse_args().docs.resolve()
    whole = seconds_of("index", docs)
    print(f"reach index: {whole:.1f} s")
    for goal in GOALS:
        with tempfile.TemporaryDirectory() as out:
            first = seconds_of("run", goal, "--docs", docs, "--out", out)
        print(f"first report: {first:.1f} s, {whole / first:.1f} times sooner  {goal}", flush=True)
    for copies in (1, 10):
        with ProcessPoolExecutor(1) as process:
            print(process.submit(term_index, docs, copies).result())
