"""Times every feature through each interface: python -m benchmarks.features [WORD]...

All inputs are generated, and one network serves every case. The encoders must have been
downloaded. Each time is the best of three to five rounds, which leaves out what a first call loads.
"""

import argparse
import asyncio
import sys
import tempfile
from pathlib import Path

from benchmarks.features.cases import chosen, read_cases
from benchmarks.features.network import running_network
from benchmarks.features.timing import Row, measure


def table_of(rows: list[Row]) -> str:
    lines = [
        "| Feature | Interface | Usual input | Usual, ms | Ten times, ms | Ratio |",
        "| --- | --- | --- | --- | --- | --- |",
    ]
    for row in rows:
        names = f"{row.case.feature} | {row.case.interface} | {row.usual_input}"
        times = f"{1000 * row.usual:,.0f} | {1000 * row.tenfold:,.0f} | {row.ratio:.1f}"
        lines.append(f"| {names} | {times} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    words = "keeps the cases whose FEATURE:INTERFACE holds one of them, such as goals or :mcp"
    parser.add_argument("words", nargs="*", metavar="WORD", help=words)
    parser.add_argument("--worst", choices=["tenfold", "usual", "ratio"], default="tenfold")
    arguments = parser.parse_args()
    if not (cases := chosen(read_cases(), arguments.words)):
        parser.error(f"No case matches. There are: {', '.join(c.name for c in read_cases())}")
    with tempfile.TemporaryDirectory() as folder, running_network(Path(folder)) as network:
        rows, failures = asyncio.run(measure(cases, network))
    print(table_of(sorted(rows, key=lambda row: getattr(row, arguments.worst), reverse=True)))
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
