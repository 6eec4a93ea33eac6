"""A completed goal as a scene, and old scenes as one."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from reachnet.contracts.base import sha256
from reachnet.contracts.goal import GoalResult
from reachnet.contracts.memory import IN_USE, Act, Memory, Scene
from reachnet.home import COORDINATOR
from reachnet.redaction import mask_secret_fields

LONGEST_REQUEST = 500
_LONGEST_ARGUMENT = 500
_MOST_ACTS = 20
_LONGEST_SUMMARY = 1_500
_COMPACTED_REQUEST = 60


def scene_of(result: GoalResult, conversation: str) -> Memory:
    """What was asked and done. Nothing that a document or a tool answered is in it."""
    acts = [
        Act(agent=step.agent, node=each.node, arguments=_kept(each.input), state=each.state)
        for step in result.steps
        for each in step.actions
    ][-_MOST_ACTS:]
    request = " ".join(result.goal.split())[:LONGEST_REQUEST]
    learned = [step.scene for step in result.steps if step.scene]
    done = (f"{act.agent}: {act.node} {act.arguments}" for act in acts)
    return Memory(
        # A task's handler may run again after a crash, and must then write the same memory.
        id=sha256(f"scene:{result.id}")[:16],
        tier="scene",
        text=" | ".join([request, *done])[:_LONGEST_SUMMARY],
        agents=agents_of(result),
        goal=result.id,
        conversation=conversation,
        scene=Scene(request=request, acts=acts, learned=learned),
    )


def agents_of(result: GoalResult) -> list[str]:
    return list(dict.fromkeys(step.agent for step in result.steps if step.agent != COORDINATOR))


def compacted(old: Sequence[Memory]) -> Memory:
    """One scene for these, which come newest first: how many, the skills, the last requests."""
    scenes = [memory.scene for memory in old if memory.scene and memory.status in IN_USE]
    count = sum(scene.compacted or 1 for scene in scenes)
    asked = (s.request if s.compacted else s.request[:_COMPACTED_REQUEST] for s in scenes)
    request = "; ".join(dict.fromkeys(asked))[:_LONGEST_SUMMARY]
    skills = Counter(act.node for scene in scenes for act in scene.acts).most_common(5)
    text = " | ".join([f"{count} earlier goals", *(node for node, _ in skills), request])
    return Memory(
        # Goals that end together may both compact, and then write one scene and not two.
        id=sha256("scene:compacted")[:16],
        # It names no agent: it mixes what several learned, so no grant to one may show it.
        tier="scene",
        text=text[:_LONGEST_SUMMARY],
        created=old[0].created,
        scene=Scene(request=request, compacted=count),
    )


def _kept(arguments: str) -> str:
    """Without secrets, and without values that are documents rather than references."""
    with suppress(ValueError):
        if isinstance(masked := mask_secret_fields(json.loads(arguments)), dict):
            short = {k: v for k, v in masked.items() if len(str(v)) <= _LONGEST_ARGUMENT}
            return json.dumps(short, ensure_ascii=False)
    return "{}"
