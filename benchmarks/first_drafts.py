"""Collects a model's first drafts and what was published, each sentence beside its evidence.

    python -m benchmarks.first_drafts FOLDER --model openai:local [--goals FILE] > sentences.jsonl

Only the writer has the model. The rows are for reading against the sources: QA's own opinion of a
sentence cannot say how often QA is wrong.
"""

import argparse
import asyncio
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.reaching import network, result_of
from reachnet.a2a.agent import Assignment
from reachnet.a2a.content import Content
from reachnet.a2a.serving.server import serve
from reachnet.contracts.draft import Draft, WritingRequest
from reachnet.home import Home
from reachnet.listening import listen, url_of
from reachnet.runtime import Runtime
from reachnet.settings import Settings
from reachnet_agents.writing.agent import Writing

Row = dict[str, object]


class WatchedWriting(Writing):
    """The built-in writer, keeping each goal's first draft."""

    first: tuple[Draft, WritingRequest] | None = None

    async def handle(self, assignment: Assignment) -> Content:
        reply = await super().handle(assignment)
        self.first = self.first or (reply.read(Draft), assignment.content.read(WritingRequest))
        return reply


def rows_of(first: tuple[Draft, WritingRequest] | None, result: dict) -> Iterator[Row]:
    rulings = [f"{each['decision']}: {each['standard']}" for each in result["rulings"]]
    yield {"stage": "result", "rulings": rulings} | {
        key: result[key] for key in ("state", "reason", "degraded")
    }
    if first is None:
        return
    quotes = {each.id: each.text for each in first[1].evidence}
    for sentence in first[0].sentences:
        cited = [quotes[name] for name in sentence.evidence if name in quotes]
        is_quote = sentence.text in cited
        yield {"stage": "first", "text": sentence.text, "quoted": is_quote, "evidence": cited}
    for sentence in (result["report"] or {}).get("sentences", []):
        cited = [each["quote"] for each in sentence["citations"]]
        is_quote = sentence["grade"] == "quoted"
        yield {
            "stage": "published",
            "text": sentence["text"],
            "quoted": is_quote,
            "evidence": cited,
        }


async def collect(folder: Path, goals: list[str], model: str, scratch: str) -> None:
    home = Home(Path(scratch, "home"))
    writer = WatchedWriting(Runtime("writing", home, Settings(model=model)))
    listener, stop, ready = listen(0, "writing"), asyncio.Event(), asyncio.Event()
    with closing(home.claim("writing", url_of(listener))):
        serving = asyncio.create_task(serve(writer, listener, stop, ready.set))
        await ready.wait()
        with ExitStack() as running:
            await asyncio.to_thread(running.enter_context, network(home.root))
            for goal in goals:
                writer.first = None
                result = await asyncio.to_thread(result_of, goal, folder, home.root)
                for row in rows_of(writer.first, result):
                    print(json.dumps({"goal": goal} | row, ensure_ascii=False), flush=True)
        stop.set()
        await serving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--goals", type=Path, default=Path(__file__).with_name("draft_goals.txt"))
    parser.add_argument("--scratch", help="A folder to keep, so that its index serves later runs.")
    arguments = parser.parse_args()
    if os.environ.get("REACH_MODEL"):
        sys.exit("Unset REACH_MODEL, which would give the coordinator a model too.")
    goals = arguments.goals.read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(collect(arguments.folder, goals, arguments.model, arguments.scratch or scratch))


if __name__ == "__main__":
    main()
