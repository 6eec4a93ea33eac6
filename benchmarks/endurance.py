"""Each process's memory over many goals: python -m benchmarks.endurance

Of every ten goals, seven are reports in English or Chinese, one finds no evidence, and two stop at
an approval. It uses PostgreSQL if REACH_DATABASE_URL names an empty database.
"""

import argparse
import os
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.watched import Census, Watched, watched

LEVEL_PERCENT = 5
"""Memory has levelled off if it grows by less than this over the second half."""

_MIX = [
    *[("How many days of annual leave do staff get?", "completed")] * 4,
    *[("出差住宿的上限是多少？", "completed")] * 3,
    ("How do I calibrate a zeppelin?", "no_evidence"),
    *[("Ring the bell", "input_required")] * 2,
]


def run_goals(network: Watched, first: int, count: int, at_once: int = 8) -> None:
    mix = [_MIX[number % len(_MIX)] for number in range(first, first + count)]
    states = network.pursue([text for text, _ in mix], at_once)
    if states != Counter(state for _, state in mix):
        raise SystemExit(f"The goals did not end as expected: {dict(states)}")


def growth(before: dict[str, Census], after: dict[str, Census]) -> dict[str, Counter[str]]:
    """For each process, the types of which more objects are alive."""
    grown = {name: after[name].objects - before[name].objects for name in after}
    for more in grown.values():
        del more["ReferenceType"]  # sqlite3 drops its dead cursors' only at every 200th.
    return grown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--goals", type=int, default=10_000)
    step = parser.parse_args().goals // 10
    url = os.environ.get("REACH_DATABASE_URL")
    with tempfile.TemporaryDirectory() as folder, watched(Path(folder), url) as network:
        print(f"{'MB after':>8}" + "".join(f"{name:>13}" for name in network.processes))
        sizes, censuses = [], []
        for number in range(10):
            run_goals(network, number * step, step)
            # At every step, so that what a census itself takes is no growth.
            censuses.append(network.census())
            sizes.append(network.megabytes())
            cells = "".join(f"{size:>13.1f}" for size in sizes[-1].values())
            print(f"{(number + 1) * step:>8,}{cells}", flush=True)
    percents = {name: 100 * (sizes[-1][name] / sizes[4][name] - 1) for name in sizes[4]}
    print(f"{'2nd half':>8}" + "".join(f"{percent:>+12.1f}%" for percent in percents.values()))
    for name, more in growth(censuses[4], censuses[-1]).items():
        print(f"{name}: {more.total():,} more objects {more.most_common(4)}")
    raise SystemExit(max(percents.values()) >= LEVEL_PERCENT)


if __name__ == "__main__":
    main()
