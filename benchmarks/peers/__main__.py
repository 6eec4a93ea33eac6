"""Agent-Reach beside a2a-sdk and Google ADK: make bench, or python -m benchmarks.peers

Ours runs with its defaults: durable, authenticated and audited. The exit code is 1 if a target
is missed.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks.peers import measures
from benchmarks.peers.environments import python_with
from benchmarks.peers.measures import OURS, Row

_GROUPS = ("tasks", "goals", "starting", "commands", "questions")
_LINE = "{:<36}{:>12}  {:<20}{:>8}{:>8}{:>9}  {}"


def line_of(row: Row) -> str:
    peer = (row.peer, _figure(row.theirs), f"{row.ratio:.2f}x") if row.peer else ("", "", "")
    target = "" if row.target is None else f"{row.target:g}{'x' if row.peer else ''}"
    verdict = target and ("met" if row.is_met else "MISSED")
    return _LINE.format(row.measure, _figure(row.ours), *peer, target, verdict).rstrip()


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def rows_of(group: str, arguments: argparse.Namespace) -> Iterator[Row]:
    if group != "questions":
        yield from getattr(measures, group)(arguments.rounds, arguments.seconds)
    elif arguments.docs:
        yield from measures.questions(arguments.docs)
    else:
        print("Questions were not timed. Name the 5 MB folder: make bench DOCS=DATA/docs")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=_GROUPS, default=_GROUPS)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=2, help="of each load")
    parser.add_argument("--docs", type=Path, help="the folder that questions are asked of")
    arguments = parser.parse_args()
    for peer in ("sdk", "adk"):
        python_with(peer)
    print(_LINE.format("", OURS, "Peer", "", "Better", "Target", "").rstrip())
    missed = False
    for name in arguments.only:
        for row in rows_of(name, arguments):
            print(line_of(row), flush=True)
            missed |= not row.is_met
    return missed


raise SystemExit(main())
