"""How long the publishing agent takes for each format, on a small report and a very large one.

Usage: PYTHONPATH=. python benchmarks/publishing.py [SECTIONS_OF_THE_LARGE_ONE] [FORMATS]
Each section has 10 sentences. A time covers reading the request, rendering and storing.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path

from reachnet.a2a.content import Content
from reachnet.home import Home
from reachnet.runtime import Runtime
from reachnet.settings import Settings
from reachnet_agents.publishing.agent import Publishing
from tests.support.pages import evidence_in, request_of
from tests.support.reports import ask

SECTION = """## Region {n}

Region {n} pays back the reasonable costs of business travel within 30 days of a claim.

第{n}区的出差住宿报销上限为每晚800元，餐费补贴为每天150元。

1. Keep every receipt of trip {n}.
2. Fill in form {n}.
3. Send it to manager {n}.

| City | Limit | Approver |
| --- | --- | --- |
| North {n} | 600 | Finance |
| South {n} | 500 | Finance |
| East {n} | 400 | Your manager |
| West {n} | 300 | Your manager |

"""


async def measure(runtime: Runtime, sections: int, formats: list[str]) -> None:
    text = "".join(SECTION.format(n=number) for number in range(sections))
    await runtime.sources.put("default", {"a.md": text.encode()})
    agent, evidence = Publishing(runtime), evidence_in({"a.md": text})
    for wanted in formats:
        request, times = Content.of(request_of(evidence, formats=[wanted])), []
        for _ in range(22 if sections == 1 else 4):
            start = time.perf_counter()
            size = len((await ask(agent, request)).files[0].content)
            times.append(1000 * (time.perf_counter() - start))
        print(
            f"{len(evidence):>6} sentences  {wanted:<4}  first {times[0]:7.1f} ms  "
            f"median of the rest {statistics.median(times[1:]):7.1f} ms  {size / 1024:7.0f} KB"
        )


async def main(large: str = "500", formats: str = "md,html,docx,pdf") -> None:
    for sections in (1, int(large)):
        with tempfile.TemporaryDirectory() as folder:
            runtime = Runtime("publishing", Home(Path(folder)), Settings())
            await measure(runtime, sections, formats.split(","))
            runtime.close()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
