"""Runs an agent's handler once, within its time, and makes an ending of whatever happens."""

import asyncio
import logging

from reachnet.a2a.agent import Agent, Assignment
from reachnet.a2a.content import Content
from reachnet.a2a.serving.run import Run
from reachnet.a2a.serving.transitions import Ending
from reachnet.errors import InputRequired, ReachError, RunError
from reachnet.nodes.context import CallContext

# Lets a node that ran out of time say so itself, before the whole handler is stopped.
_GRACE_SECONDS = 30

_log = logging.getLogger(__name__)


async def handle(agent: Agent, run: Run, context: CallContext) -> Ending:
    deadline = asyncio.timeout(context.meter.left.seconds + _GRACE_SECONDS)
    try:
        task = run.stored.task
        content = Content.from_parts(task.history[0].parts)
        assignment = Assignment(content, context, run.report, task.context_id)
        async with deadline:
            ending = await agent.handle(assignment)
    except (ReachError, InputRequired) as error:
        return error
    except Exception:  # noqa: BLE001 (a handler's fault ends its task, not the process)
        if deadline.expired():
            return RunError("The task ran out of time. Raise limits.goal_seconds.")
        return crash(agent, context.task)
    return ending or RunError(f"{agent.runtime.name} ended the task with no result.")


def crash(agent: Agent, task_id: str) -> RunError:
    """Logs the exception being handled, and returns what the caller may be told."""
    _log.exception("Task %s crashed", task_id)
    name = agent.runtime.name
    return RunError(f"{name} met an internal error. logs/{name}.log in its home has details.")
