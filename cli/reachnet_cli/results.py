"""Reads a goal's result from its task, and presents it."""

import sys
from pathlib import Path

from a2a.types import Task

from reachnet.a2a.tasks import result_of, state_name
from reachnet.api.events import Event, goal_result
from reachnet.contracts.goal import GoalResult
from reachnet.home import Home
from reachnet.stamp import without_stamp
from reachnet.text.phrasebook import spoken_language
from reachnet_cli.attending import tell_what_waits
from reachnet_cli.outputs import recall_outputs, remember_outputs, write_outputs
from reachnet_cli.terminal import show, show_json, tell

EXIT_CODES = {"completed": 0, "rejected": 2, "input_required": 3, "auth_required": 3}
NO_EVIDENCE_EXIT_CODE = 4


def collect(home: Home, task: Task, out: Path | None) -> GoalResult:
    """The result, with its files written to `out`, or else with where they were written before."""
    result = goal_result(task)
    if out is None:
        paths = recall_outputs(home, task.id)
    else:
        paths = write_outputs(result_of(task).files, out, result.goal)
        remember_outputs(home, task.id, paths)
    return result.model_copy(update={"outputs": [str(path) for path in paths]})


def exit_code(task: Task, result: GoalResult) -> int:
    if result.state == "no_evidence":
        return NO_EVIDENCE_EXIT_CODE
    return EXIT_CODES.get(state_name(task), 1)


def present(result: GoalResult, as_json: bool) -> None:
    if as_json:
        show_json(result.model_dump(mode="json"))
    elif result.report:
        markdown = result.report.markdown
        show((without_stamp(markdown) if sys.stdout.isatty() else markdown).rstrip())
    _tell_remarks(result)
    if result.waiting:
        tell_what_waits(result.waiting, f'reach goals answer {result.id} "TEXT"')
    elif result.state == "failed":
        tell(f"Error: {result.reason}")
    elif result.state != "completed":
        tell(result.reason or f"The goal is {result.state}.")
    for path in result.outputs:
        tell(f"Published {path}" + (" (degraded)" if result.degraded else ""))
    for receipt in result.deliveries:
        if (told := receipt.told(spoken_language(result.goal))) not in result.reason:
            tell(told)


def _tell_remarks(result: GoalResult) -> None:
    for skipped in result.skipped[:10]:
        tell(f"Skipped {skipped.source}: {skipped.reason}")
    if len(result.skipped) > 10:
        tell(f"Skipped {len(result.skipped) - 10} more files; --json lists them all.")
    for ruling in result.rulings:
        tell(f"Ruling: {ruling.decision}, by {ruling.standard}. {ruling.reason}")
    for warning in result.warnings:
        tell(f"Warning, by {warning.standard}. {warning.place}: {warning.reason}")
    for gap in result.gaps:
        tell(f"No evidence for: {gap}")
    for notice in result.notices:
        tell(f"Notice: {notice}")
    if result.memories:
        tell(f"Memories applied: {', '.join(result.memories)}. See `reach memory show ID`.")


def tell_event(event: Event) -> None:
    if event.type == "accepted":
        tell(f"Goal {event.id}")
    elif event.type == "step":
        step = event.step
        timing = "" if step.state == "working" else f" in {step.seconds:.2f} s"
        tell(f"  {step.subtask} ({step.agent}): {step.state.replace('_', ' ')}{timing}")
