"""Names memories in routes, puts them into words and saves them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from reachnet.contracts.memory import Memory
from reachnet.errors import UsageError


def path_of(collection: str, name: str) -> str:
    # An empty id or ".." would name the whole collection, which for `forget` is everything.
    if not re.fullmatch(r"[\w-]+", name.strip(), re.ASCII):
        raise UsageError(f"That is not an id. `reach {collection} list` shows them.")
    return f"/{collection}/{name.strip()}"


def status_of(memory: Memory) -> str:
    rules = memory.footprint.rules if memory.footprint else []
    return "replaced" if rules and all(rule.replaced_by for rule in rules) else memory.status


def lines_of(memory: Memory) -> Iterator[tuple[str, str]]:
    yield "Memory", f"{memory.id} ({memory.tier}, {status_of(memory)})"
    yield "Created", f"{memory.created:%Y-%m-%d %H:%M} UTC"
    yield "Goal", memory.goal
    yield "Agents", ", ".join(memory.agents)
    if footprint := memory.footprint:
        yield "Scenario", footprint.scenario
        yield "Action", footprint.action
        yield "Feedback", footprint.feedback
        yield "Sentiment", footprint.sentiment
        for rule in footprint.rules:
            replaced = f", replaced by {rule.replaced_by}" if rule.replaced_by else ""
            yield "Rule", f"{rule.text} (confidence {rule.confidence:.2f}{replaced})"
    elif (scene := memory.scene) and not scene.compacted:
        yield "Request", scene.request
        for act in scene.acts:
            yield "Action", f"{act.agent}: {act.node} {act.arguments} ({act.state})"
    else:
        yield "Summary", memory.text


def save(memories: object, out: Path) -> None:
    try:
        out.touch(mode=0o600)
        out.write_text(json.dumps(memories, ensure_ascii=False, indent=2) + "\n", "utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write {out}: {error.strerror}.") from error
