"""The A2A methods, for the SDK's JSON-RPC and HTTP+JSON routes to call.

It stands in for the SDK's default handler, which keeps a parked task in memory, forgets working
tasks on restart, and passes exception text to callers.
"""

from collections.abc import AsyncGenerator
from typing import NoReturn

from a2a.server.context import ServerCallContext
from a2a.server.events import Event
from a2a.server.request_handlers import RequestHandler
from a2a.types import (
    CancelTaskRequest,
    GetTaskRequest,
    ListTasksRequest,
    ListTasksResponse,
    Message,
    SendMessageRequest,
    SubscribeToTaskRequest,
    Task,
)
from a2a.utils import errors as wire
from a2a.utils.task import apply_history_length, validate_history_length, validate_page_size

from reachnet.a2a.content import from_value
from reachnet.a2a.serving.calls import caller_of, wire_errors
from reachnet.a2a.serving.events import events_of, status_event
from reachnet.a2a.serving.push.methods import PushMethods
from reachnet.a2a.serving.run import Run
from reachnet.a2a.tasks import IDEMPOTENCY_KEY, has_ended, state_name
from reachnet.errors import UsageError
from reachnet.sources.links import is_fetchable
from reachnet.telemetry.spans import TRACEPARENT, is_traceparent


class Handler(PushMethods, RequestHandler):
    async def on_message_send(
        self, params: SendMessageRequest, context: ServerCallContext
    ) -> Task | Message:
        with wire_errors():
            current = await self._receive(params, context)
            if isinstance(current, Message):
                return current
            if isinstance(current, Run) and not params.configuration.return_immediately:
                current = await current.settled()
            return apply_history_length(_snapshot(current), params.configuration)

    async def on_message_send_stream(
        self, params: SendMessageRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event]:
        with wire_errors():
            current = await self._receive(params, context)
            if isinstance(current, Message):
                yield current
                return
            yield apply_history_length(_snapshot(current), params.configuration)
            async for event in _events(current):
                yield event

    async def on_subscribe_to_task(
        self, params: SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event]:
        with wire_errors():
            current = await self._lifecycle.find(params.id, caller_of(context))
            if isinstance(current, Task) and has_ended(current):
                raise wire.UnsupportedOperationError(
                    f"The task is already {state_name(current)}. Fetch it with GetTask."
                )
            # Watched before the first yield, during which an answer could come.
            pauses = self._lifecycle.pauses
            watched = pauses.watch(current) if isinstance(current, Task) else None
            yield _snapshot(current)
            if watched and (following := await pauses.wait(watched)):
                current, task = following, _snapshot(following)
                yield status_event(task, task.status)
            async for event in _events(current):
                yield event

    async def on_get_task(self, params: GetTaskRequest, context: ServerCallContext) -> Task:
        with wire_errors():
            validate_history_length(params)
            current = await self._lifecycle.find(params.id, caller_of(context))
            return apply_history_length(_snapshot(current), params)

    async def on_list_tasks(
        self, params: ListTasksRequest, context: ServerCallContext
    ) -> ListTasksResponse:
        with wire_errors():
            validate_history_length(params)
            if params.HasField("page_size"):
                validate_page_size(params.page_size)
            page = await self._lifecycle.store.page(params, caller_of(context).user)
            for task in page.tasks:
                if not params.include_artifacts:
                    task.ClearField("artifacts")
                task.CopyFrom(apply_history_length(task, params))
            return page

    async def on_cancel_task(self, params: CancelTaskRequest, context: ServerCallContext) -> Task:
        with wire_errors():
            return await self._lifecycle.cancel(params.id, caller_of(context))

    async def on_get_extended_agent_card(
        self, params: object, context: ServerCallContext
    ) -> NoReturn:
        raise wire.UnsupportedOperationError("This agent has only its public card.")

    async def _receive(
        self, params: SendMessageRequest, context: ServerCallContext
    ) -> Run | Task | Message:
        _validate(params, self._lifecycle.fetches_links)
        if reply := await self._lifecycle.reply(params.message, caller_of(context)):
            return reply
        if key := context.state["headers"].get("idempotency-key"):
            params.message.metadata[IDEMPOTENCY_KEY] = key
        if is_traceparent(parent := context.state["headers"].get(TRACEPARENT, "")):
            params.message.metadata[TRACEPARENT] = parent
        webhook = None
        if params.configuration.HasField("task_push_notification_config"):
            webhook = await self._vetted(
                params.configuration.task_push_notification_config, context
            )
        return await self._lifecycle.receive(params.message, caller_of(context), webhook)


def _validate(params: SendMessageRequest, fetches_links: bool) -> None:
    validate_history_length(params.configuration)
    message = params.message
    if not (message.message_id and message.role and message.parts):
        raise UsageError("A message needs a messageId, a role and at least one part.")
    values = list(message.metadata.fields.values())
    for part in message.parts:
        if part.WhichOneof("content") is None:
            raise UsageError("Each part needs text, data or a file.")
        if part.HasField("url") and not fetches_links:
            raise UsageError("This agent fetches no URL. Send the file's bytes.")
        if part.HasField("url") and not is_fetchable(part.url.strip()):
            raise UsageError("A file's URL must be like https://host/path. Or send its bytes.")
        values += [part.data, *part.metadata.fields.values()]
    # A value that is not JSON would be stored, and then break every listing that includes it.
    for value in values:
        from_value(value)


def _snapshot(current: Run | Task) -> Task:
    return current.snapshot if isinstance(current, Run) else current


async def _events(current: Run | Task) -> AsyncGenerator[Event]:
    if isinstance(current, Task):
        return
    task = current.stored.task
    async for status in current.updates():
        yield status_event(task, status)
    for event in events_of(await current.settled()):
        yield event
