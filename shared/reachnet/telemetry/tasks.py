"""The span of one run of a served task."""

from a2a.types import Task

from reachnet.a2a.tasks import metadata_text
from reachnet.nodes.context import CallContext
from reachnet.telemetry.spans import TRACEPARENT, Span


def task_span(task: Task, context: CallContext) -> Span:
    first = task.history[0]
    # A subtask's text is not the original request, which its goal's own records hold.
    request = "" if context.caller.grant else "\n".join(p.text for p in first.parts if p.text)
    span = Span("task", context.goal, "server", metadata_text(first.metadata, TRACEPARENT), request)
    span.attributes["reach.task"] = task.id
    return span
