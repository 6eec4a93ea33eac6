"""Whether consistent documentation raises false conflicts, and what comparing sources costs.

    python -m benchmarks.conflicts_in_docs FOLDER [--goals FILE]

Each goal is a `reach run`, one at a time on one network. Each conflict is printed, to be read.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from benchmarks.reaching import network, result_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--goals", type=Path, default=Path(__file__).with_name("conflict_goals.txt")
    )
    arguments = parser.parse_args()
    goals = arguments.goals.read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as scratch, network(home := Path(scratch, "home")):
        results = [result_of(goal, arguments.folder, home) for goal in goals]
    conflicts = [
        f"  {result['goal']}: {ruling['reason']}"
        for result in results
        for ruling in result["rulings"]
        if ruling["kind"] == "source_conflict"
    ]
    steps = [step for result in results for step in result["steps"]]
    comparing = [step["seconds"] for step in steps if step["subtask"] == "compare"]
    reports = sum(result["state"] == "completed" for result in results)
    print(*conflicts, sep="\n")
    print(f"{len(goals)} goals, {reports} reports, {len(comparing)} with several sources")
    print(f"{len(conflicts)} conflicts")
    print(
        f"Comparing: median {statistics.median(comparing):.2f} s, longest {max(comparing):.2f} s, "
        f"{sum(comparing) / sum(step['seconds'] for step in steps):.0%} of all steps' time"
    )


if __name__ == "__main__":
    main()
