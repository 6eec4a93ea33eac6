"""The results that a reply shows only in part, as files of the task."""

from collections.abc import Container, Iterator, Sequence

from reachnet.a2a.content import File
from reachnet.contracts.base import canonical_json
from reachnet.nodes.result import NodeResult
from reachnet_agents.worker.summary import is_cut
from reachnet_agents.worker.tables import is_abridged


def whole_results(
    results: Sequence[NodeResult], skills: Container[str], max_characters: int
) -> Iterator[File]:
    """Each is named for its step's number in the reply."""
    for number, result in enumerate(results, 1):
        is_own = result.call.node in skills and not result.failure
        if is_own and (is_cut(result.value, max_characters) or is_abridged(result.value)):
            content = canonical_json(result.value).encode(errors="backslashreplace")
            yield File(f"step-{number}.json", content, "application/json")
