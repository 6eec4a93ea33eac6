"""Sends tasks with webhooks, and reads what the webhooks were told."""

import asyncio
import json
from collections.abc import Callable

from reachnet.a2a.agent import Assignment
from reachnet.a2a.content import Content
from tests.support.command import eventually
from tests.support.endpoint import Endpoint
from tests.support.serving import Served

LOOPBACK = {"allowed_hosts": ["127.0.0.1"]}


async def greet(assignment: Assignment) -> Content:
    text = assignment.content.text
    return Content(f"Hello, {assignment.context.ask('who', 'Who?') if text == 'Ask' else text}.")


def request_with(text: str, webhook: dict | None = None, task: str = "", wait: bool = True) -> dict:
    message = {"messageId": "m", "role": "ROLE_USER", "taskId": task, "parts": [{"text": text}]}
    configuration = {"taskPushNotificationConfig": webhook, "returnImmediately": not wait}
    return {"message": message, "configuration": configuration}


async def send_with(server: Served, *arguments, **options) -> dict:
    reply = await server.http.post("/message:send", json=request_with(*arguments, **options))
    assert reply.is_success, reply.text
    return reply.json()["task"]


def told(hook: Endpoint) -> list[str]:
    """Each 1.0 notification as the state that it gives, or as its artifact's text."""
    events = [event for request in hook.received for event in json.loads(request.body).values()]
    return [
        event["artifact"]["parts"][0]["text"] if "artifact" in event else event["status"]["state"]
        for event in events
    ]


async def until(condition: Callable[[], object]) -> None:
    await asyncio.to_thread(eventually, condition)
