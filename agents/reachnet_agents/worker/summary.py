"""The reply: each step's input, output, time and tokens."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from reachnet.contracts.action import ActionResult, ActionStep
from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.nodes.result import NodeResult
from reachnet.skills.placeholders import as_text
from reachnet.text.patterns import lazy_regex
from reachnet.text.shortening import shortened
from reachnet_agents.worker.tables import tables_in
from reachnet_agents.worker.wording import Wording, literal

_BASE64 = lazy_regex(r'(?<="base64":")[\w+/=]{200,}')
_SHOWN_CHARACTERS = 2_000


@dataclass(frozen=True)
class Outcome:
    results: list[NodeResult]
    failure: str | None = None
    answer: str = ""
    notes: list[str] = field(default_factory=list)
    """Markdown, on what was left out."""
    recalled: JsonObject = field(default_factory=dict)
    """The arguments that came from the user's earlier tasks."""


def step_of(result: NodeResult, is_model_turn: bool, max_characters: int) -> ActionStep:
    failure = result.failure
    # A prompt repeats the request and the other steps, and holds our instructions.
    arguments = {"turn": result.call.id} if is_model_turn else result.call.arguments
    output = failure.message if failure else _output_of(result.value)
    return ActionStep(
        node=result.call.node,
        state=("rejected" if failure.code == "rejected" else "failed") if failure else "completed",
        input=canonical_json(dict(arguments)),
        output=shortened(output, max_characters),
        seconds=round(result.seconds, 4),
        tokens=result.usage.tokens,
    )


def is_cut(value: JsonValue, max_characters: int) -> bool:
    return len(_output_of(value)) > min(max_characters, _SHOWN_CHARACTERS)


def _output_of(value: JsonValue) -> str:
    return _BASE64.sub("…", canonical_json(value))


def summarize(
    outcome: Outcome,
    steps: Sequence[ActionStep],
    wording: Wording,
    skills: Container[str],
    files: Sequence[str] = (),
) -> ActionResult:
    if any(step.output == outcome.failure for step in steps):
        blocks = [wording.say("step_failed")]  # That step's entry gives the cause.
    elif outcome.failure:
        blocks = [wording.stopped(outcome.failure)]
    else:
        blocks = [wording.say("done" if steps else "nothing_run")]
    if outcome.answer:
        blocks.append(wording.say("answer", answer=literal(outcome.answer)))
    done = (each for each in outcome.results if each.call.node in skills and not each.failure)
    blocks += tables_in([each.value for each in done], wording)
    if files:
        blocks.append(wording.say("whole_results", files=wording.listing(files)))
    if outcome.recalled and steps:
        values = (f"{name}={as_text(value)}" for name, value in outcome.recalled.items())
        blocks.append(wording.say("recalled", values=wording.listing(values)))
    blocks += outcome.notes
    if steps:
        blocks.append("\n".join(_entry(n, step, wording) for n, step in enumerate(steps, 1)))
        seconds, tokens = sum(step.seconds for step in steps), sum(step.tokens for step in steps)
        blocks.append(wording.say("total", seconds=seconds, tokens=tokens))
    return ActionResult(summary="\n\n".join(blocks), steps=list(steps))


def _entry(number: int, step: ActionStep, wording: Wording) -> str:
    return wording.say(
        "step",
        number=number,
        indent=" " * len(f"{number}. "),
        node=literal(step.node),
        state=wording.say(step.state),
        input=literal(shortened(step.input, _SHOWN_CHARACTERS)),
        output=literal(shortened(step.output, _SHOWN_CHARACTERS)),
        seconds=step.seconds,
        tokens=step.tokens,
    )
