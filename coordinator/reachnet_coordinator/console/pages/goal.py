"""One goal: its plan, what it waits for, its report, and what can be done with it."""

from a2a.types import Role, Task
from starlette.responses import Response

from reachnet.a2a.content import Content
from reachnet.a2a.tasks import has_ended, is_settled, new_message, result_of, waiting_of
from reachnet.contracts.base import sha256
from reachnet.contracts.goal import GoalRequest, spent_on
from reachnet.contracts.memory import Feedback, Lesson, Memory
from reachnet_coordinator.console import graph
from reachnet_coordinator.console.pages.approvals import pending
from reachnet_coordinator.console.pages.history import entry_of
from reachnet_coordinator.console.pages.submitting import send_content, send_goal
from reachnet_coordinator.console.protection import download
from reachnet_coordinator.console.verdicts import standings
from reachnet_coordinator.console.visit import Visit


async def show(visit: Visit) -> Response:
    task, caller = await _with_progress(visit, await _task(visit)), visit.caller
    entry = entry_of(task)
    result = entry.result
    version = sha256(result.model_dump_json())[:16]
    if visit.asked("seen") == version:
        return Response(status_code=204)
    files, stages = result_of(task).files, graph.stages_of(result)
    spread = await visit.backstage.reports.spread(result, files, caller)
    waiting = waiting_of(task)
    decidable = await pending(visit) if waiting.approvals and caller.may("approve") else []
    asked = {request.id for request in waiting.approvals}
    lessons = f"/memory?tier=long_term&goal={task.id}"
    return await visit.show(
        "goal",
        result=result,
        version=version,
        has_ended=has_ended(task),
        entry=entry,
        attached=[file.name for file in Content.from_parts(task.history[0].parts).files],
        spent=spent_on(result.steps),
        drawings=[graph.drawn(stages, downwards) for downwards in (False, True)],
        box=(graph.WIDTH, graph.HEIGHT),
        waiting=waiting,
        proposals=[each for each in decidable if each.approval.id in asked],
        spread=spread,
        files=files,
        standings=standings(result, spread.standards if spread else []) if is_settled(task) else [],
        lessons=await visit.services.ask("GET", lessons, list[Memory]) if has_ended(task) else [],
    )


async def file(visit: Visit) -> Response:
    for each in result_of(await _task(visit)).files:
        if each.name == visit.named("name"):
            return download(each.name, each.content)
    raise visit.refuse(404, "no_page")


async def answer(visit: Visit) -> Response:
    task = await _task(visit)
    # The page may be old, and its answer meant for an earlier question.
    if visit.typed("question") not in [sha256(q.key) for q in waiting_of(task).questions[:1]]:
        raise visit.refuse(409, "question_gone")
    if not (text := visit.typed("answer")):
        raise visit.refuse(400, "answer_empty")
    await visit.services.send(new_message(Content(text), Role.ROLE_USER, task.id))
    return visit.go(f"goals/{task.id}")


async def cancel(visit: Visit) -> Response:
    task = await _task(visit)
    await visit.services.tell("POST", f"/tasks/{task.id}:cancel")
    return visit.go(f"goals/{task.id}")


async def follow(visit: Visit) -> Response:
    return await send_goal(visit, GoalRequest(follows=(await _task(visit)).id))


async def send(visit: Visit) -> Response:
    request = GoalRequest(follows=(await _task(visit)).id, send_only=True, to=visit.chosen("to"))
    return await send_content(visit, Content.of(request))


async def feedback(visit: Visit) -> Response:
    task, said = await _task(visit), Feedback(text=visit.typed("feedback"))
    lesson = await visit.services.ask("POST", f"/goals/{task.id}/feedback", Lesson, said)
    return visit.go(f"goals/{task.id}?done={'feedback' if lesson.memory else 'small_talk'}#next")


async def _task(visit: Visit) -> Task:
    if stored := await visit.backstage.tasks.load(visit.named("id"), visit.caller.user):
        return stored.task
    raise visit.refuse(404, "no_goal")


async def _with_progress(visit: Visit, stored: Task) -> Task:
    """The store lacks the progress of a task that works."""
    if is_settled(stored):
        return stored
    current = await visit.services.progress(stored.id)
    current.history.extend(stored.history)
    return current
