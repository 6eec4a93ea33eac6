"""Reads a goal's result from its task, and presents it."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from a2a.types import Task

from reachnet.a2a.tasks import result_of, state_name
from reachnet.api.events import Event, goal_result
from reachnet.contracts.asking import ApprovalRequest
from reachnet.contracts.goal import GoalResult
from reachnet.contracts.verdict import Failure
from reachnet.home import Home
from reachnet.stamp import without_stamp
from reachnet.text.phrasebook import spoken_language
from reachnet_cli.attending import tell_what_waits
from reachnet_cli.outputs import (
    from_here,
    recall_folder,
    recall_outputs,
    remember_folder,
    remember_outputs,
    write_outputs,
)
from reachnet_cli.terminal import show, show_json, tell
from reachnet_cli.wording import wording_around, wording_for

EXIT_CODES = {"completed": 0, "rejected": 2, "input_required": 3, "auth_required": 3}
NO_EVIDENCE_EXIT_CODE = 4


def collect(home: Home, task: Task, out: Path | None) -> GoalResult:
    """The result, with its files written to `out`, or else with where they were written before."""
    result, files = goal_result(task), result_of(task).files
    if out is None:
        paths = recall_outputs(home, task.id, files)
    else:
        paths = write_outputs(files, out, result.goal)
        remember_outputs(home, task.id, paths)
        if result.waiting and not paths:
            remember_folder(home, task.id, out)
    return result.model_copy(update={"outputs": [str(path) for path in paths]})


def collect_again(home: Home, task: Task, out: Path | None) -> GoalResult:
    """After an answer or a decision. With no `out`, files go only where the goal's were to go."""
    if folder := out or recall_folder(home, task.id):
        return collect(home, task, folder)
    paths = [str(from_here(path)) for path in recall_outputs(home, task.id, result_of(task).files)]
    return goal_result(task).model_copy(update={"outputs": paths})


def tell_if_unwritten(task: Task, result: GoalResult) -> None:
    if result_of(task).files and not (result.outputs or result.waiting):
        tell(wording_for(result.goal)("not_written", id=task.id))


def exit_code(task: Task, result: GoalResult) -> int:
    if result.state == "no_evidence":
        return NO_EVIDENCE_EXIT_CODE
    return EXIT_CODES.get(state_name(task), 1)


def present(result: GoalResult, as_json: bool, told: Sequence[ApprovalRequest] = ()) -> None:
    """`told` are the approvals that the goal asked for at earlier pauses."""
    say = wording_for(result.goal)
    # Deliveries come last, so between two of their approvals only the receipts are news.
    is_repeat = bool(result.waiting) and any(request.call == "deliver" for request in told)
    if as_json:
        show_json(result.model_dump(mode="json"))
    elif result.report and not is_repeat:
        markdown = result.report.markdown
        show((without_stamp(markdown) if sys.stdout.isatty() else markdown).rstrip())
    if not is_repeat:
        _tell_remarks(result)
    if result.waiting:
        tell_what_waits(result.waiting, f'reach goals answer {result.id} "TEXT"', told)
    elif result.state == "failed":
        tell(wording_around(result.goal, result.reason)("error"))
    elif result.state != "completed":
        tell(result.reason or say("goal_is", state=say(f"state_{result.state}")))
    for path in [] if is_repeat else result.outputs:
        tell(say("published_degraded" if result.degraded else "published", path=path))
    for name in [] if is_repeat else unused_templates(result):
        tell(say("unused_template", format=name))
    tell_receipts(result)


def unused_templates(result: GoalResult) -> list[str]:
    """By format. Only the files tell, since the goal's words and memory choose formats too."""
    template = result.basis.request.template if result.basis and result.outputs else None
    given = {"html": template.html, "docx": template.docx} if template else {}
    written = {Path(path).suffix for path in result.outputs}
    return [name for name, part in given.items() if part and f".{name}" not in written]


def tell_receipts(result: GoalResult) -> None:
    for receipt in result.deliveries:
        if (told := receipt.told(spoken_language(result.goal))) not in result.reason:
            tell(told)


def _tell_remarks(result: GoalResult) -> None:
    say, around = wording_for(result.goal), partial(wording_around, result.goal)
    for skipped in result.skipped[:10]:
        tell(around(skipped.reason)("skipped", source=skipped.source))
    if len(result.skipped) > 10:
        tell(say("skipped_more", count=len(result.skipped) - 10))
    for ruling in result.rulings:
        say_it = around(ruling.reason)
        if ruling.decision == "unresolved":
            tell(say_it("unresolved"))
        else:
            decision = say_it(f"decision_{ruling.decision}")
            tell(say_it("ruling", decision=decision, standard=ruling.standard))
    for warning in result.warnings:
        # The gaps that follow say what is missing, in the goal's own words.
        if warning.standard == "goal_covered" and result.gaps:
            tell(say("uncovered", standard=warning.standard))
        else:
            say_it = around(warning.reason)
            tell(say_it("warning", standard=warning.standard, place=_place(warning, say_it)))
    for gap in result.gaps:
        tell(say("gap", gap=gap))
    for notice in result.notices:
        tell(around(notice)("notice"))
    if result.memories:
        tell(say("memories", ids=", ".join(result.memories)))


def _place(warning: Failure, say: Callable[..., str]) -> str:
    if warning.sentence is not None:
        return say("sentence", number=warning.sentence + 1)
    key = {None: "draft", 0: "title"}.get(warning.heading, "heading")
    return say(key, number=warning.heading)


def tell_event(goal: str, event: Event) -> None:
    if event.type == "accepted":
        tell(f"Goal {event.id}")
    elif event.type == "step":
        say, step = wording_for(goal), event.step
        key = "step_begun" if step.state == "working" else "step"
        fields = step.model_dump(include={"subtask", "agent", "seconds"})
        tell(say(key, state=say(f"state_{step.state}"), **fields))
