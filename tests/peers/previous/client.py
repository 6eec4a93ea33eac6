"""Calls agents with a2a-sdk 0.3, over both bindings, and prints what it saw.

Usage: python client.py '[{"url", "text", "webhook"}, ...]', with REACH_TOKEN set.
"""

import asyncio
import json
import os
import sys

import httpx
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory, create_text_message_object
from a2a.types import GetTaskPushNotificationConfigParams, PushNotificationConfig, TaskQueryParams
from a2a.utils import get_text_parts


async def call(http, binding, url, text, webhook):
    card = await A2ACardResolver(http, url).get_agent_card()

    async def send(**options):
        config = ClientConfig(httpx_client=http, supported_transports=[binding], **options)
        client = ClientFactory(config).create(card)
        message = create_text_message_object(content=text)
        return client, [task async for task, _ in client.send_message(message)][-1]

    hooks = [PushNotificationConfig(id="mine", url=webhook)]
    client, sent = await send(streaming=False, push_notification_configs=hooks)
    fetched = await client.get_task(TaskQueryParams(id=sent.id))
    _, streamed = await send(streaming=True)
    hook = await client.get_task_callback(
        GetTaskPushNotificationConfigParams(id=sent.id, push_notification_config_id="mine")
    )
    tasks = (sent, fetched, streamed)
    return {
        "url": url,
        "task": sent.id,
        "states": [task.status.state.value for task in tasks],
        "texts": [get_text_parts(task.artifacts[0].parts)[0] for task in tasks],
        "webhooks": [hook.push_notification_config.url],
    }


async def main():
    headers = {"Authorization": f"Bearer {os.environ['REACH_TOKEN']}"}
    async with httpx.AsyncClient(headers=headers, timeout=60, trust_env=False) as http:
        calls = [
            call(http, binding, **each)
            for each in json.loads(sys.argv[1])
            for binding in ("JSONRPC", "HTTP+JSON")
        ]
        print(json.dumps(await asyncio.gather(*calls)))


asyncio.run(main())
