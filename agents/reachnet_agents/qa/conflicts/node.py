"""The comparison as a node, since it reads the stored sources."""

import asyncio
import datetime
from functools import lru_cache

from reachnet.contracts.conflict import Comparison, ComparisonRequest
from reachnet.nodes.context import Call
from reachnet.nodes.function import FunctionNode
from reachnet.runtime import Runtime
from reachnet_agents.qa.conflicts.comparing import compare
from reachnet_agents.qa.conflicts.supersession import Source
from reachnet_agents.qa.conflicts.timing import time_asked
from reachnet_agents.qa.rereading import KEPT_OPEN, reopened


def comparing_node(runtime: Runtime) -> FunctionNode[ComparisonRequest, Comparison]:
    """Give it only evidence that re-reading bore out, which the caller may therefore read."""

    async def run(request: ComparisonRequest, _: Call) -> Comparison:
        sound, sources = request.findings, {}
        for each in {each.hash: each for each in (*sound.evidence, *sound.related)}.values():
            content = await runtime.sources.get(each.collection, each.source, each.hash)
            sources[each.hash] = await asyncio.to_thread(source_of, each.source, content or b"")
        asked = time_asked(request.goal, datetime.date.today())
        return await asyncio.to_thread(compare, sound, sources, runtime.settings.trust_of, asked)

    return FunctionNode(
        "compare_sources",
        run,
        ComparisonRequest,
        Comparison,
        description="Finds the statements on which sources conflict.",
        idempotent=True,
        visibility="internal",
        timeout_seconds=runtime.settings.limits.agent_seconds,
    )


@lru_cache(maxsize=KEPT_OPEN)
def source_of(name: str, content: bytes) -> Source:
    return Source.of(reopened(name, content)[0])
