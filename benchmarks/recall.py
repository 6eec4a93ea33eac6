"""Times recall among one user's memories: python benchmarks/recall.py [--memories 100000]

The texts are generated, in both languages. The filler's vectors are mixtures of real ones, since
embedding it all would take many minutes. The memories that the queries look for have real vectors.
"""

import argparse
import asyncio
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

from reachnet.contracts.memory import Memory, Recall
from reachnet.home import Home
from reachnet.identity.caller import Caller
from reachnet.memory.nodes import MemoryNodes
from reachnet.memory.store import MemoryStore
from reachnet.models.encoders.embedder import embed, unit
from reachnet.nodes.context import CallContext, Meter
from reachnet.runtime import Runtime
from reachnet.settings import Settings

TARGET_MS = 50
USER = "ann"
BATCH = 5_000
FILLER = (
    "Check the status of order ORD-{0} and change its address to {1} Main Street",
    "Summarize the leave policy for team {0} in {1} words",
    "shorter, and always as Word | Write a briefing on the expenses of project {0} in week {1}",
    "查询订单 ORD-{0} 的状态并退款 {1} 元",
    "总结第 {0} 号项目第 {1} 季度的差旅报销情况",
)
SOUGHT = {
    "Which order had the cracked kettle?": "Refund order ORD-X77, the kettle arrived cracked",
    "my dietary restrictions": "I am vegetarian and allergic to peanuts",
    "发票抬头是什么": "订单的发票抬头请写上海明远贸易有限公司",
    "when can parcels be delivered to me": "快递请在周末上午送货",
    "status of the order for the standing desk": "Check order ORD-Y12, the standing desk",
}


async def fill(store: MemoryStore, count: int) -> None:
    chance, noise = random.Random(0), np.random.default_rng(0)
    kinds = embed([text.format(1, 2) for text in FILLER])
    for start in range(0, count, BATCH):
        picks = [chance.randrange(len(FILLER)) for _ in range(min(BATCH, count - start))]
        texts = [FILLER[n].format(chance.randrange(10**6), chance.randrange(500)) for n in picks]
        jitter = noise.normal(0, 0.01, (len(picks), kinds.shape[1])).astype(np.float32)
        await keep(store, texts, unit(kinds[picks] + jitter))
    await keep(store, list(SOUGHT.values()), embed(list(SOUGHT.values())))


async def keep(store: MemoryStore, texts: list[str], vectors: np.ndarray) -> None:
    memories = [Memory(tier="long_term", text=text) for text in texts]
    await store.keep(USER, memories)
    await store.keep_vectors(
        USER, {each.id: vector.tobytes() for each, vector in zip(memories, vectors, strict=True)}
    )


async def measure(runtime: Runtime, store: MemoryStore, count: int, rounds: int) -> bool:
    await fill(store, count - len(SOUGHT))
    nodes = MemoryNodes(runtime, store)
    context = CallContext("benchmark", Caller(user=USER), Meter(runtime.settings.limits.budget))
    embedding: list[float] = []

    def timed_embed(texts: list[str]) -> np.ndarray:
        started = time.perf_counter()
        vectors = embed(texts)
        embedding.append((time.perf_counter() - started) * 1000)
        return vectors

    recalls, found = [], set()
    with patch("reachnet.models.encoders.embedder.embed", timed_embed):
        for query in [*SOUGHT] * rounds:
            started = time.perf_counter()
            memories = await nodes.recall(Recall(query=query), context)
            recalls.append((time.perf_counter() - started) * 1000 - embedding[-1])
            found |= {SOUGHT[query]} & {memory.text for memory in memories}
    first, *warm = recalls
    slow = statistics.quantiles(warm, n=20)[-1]
    print(f"{count:,} memories of one user, {len(warm)} recalls through the node")
    print(f"recall: median {statistics.median(warm):.1f} ms, 95th percentile {slow:.1f} ms")
    print(f"the query's embedding: median {statistics.median(embedding):.1f} ms")
    print(f"the first recall, which builds the index: {first / 1000:.1f} s")
    print(f"sought memories among those recalled: {len(found)} of {len(SOUGHT)}")
    return slow < TARGET_MS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=40)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        runtime, store = Runtime("benchmark", home, Settings()), MemoryStore(home)
        is_met = asyncio.run(measure(runtime, store, arguments.memories, arguments.rounds))
        store.close()
        runtime.close()
    sys.exit(0 if is_met else f"The 95th percentile is over {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
