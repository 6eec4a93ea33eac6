"""A Google ADK agent whose mock model hands each turn to one of our processes.

Usage: python client.py URL TEXT [ANSWER]..., with REACH_TOKEN set.
"""

import asyncio
import os
import sys

import httpx
from google.adk.agents import LlmAgent
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import InMemoryRunner
from google.genai import types


class MockModel(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        call = types.Part.from_function_call(name="transfer_to_agent", args={"agent_name": "reach"})
        yield LlmResponse(content=types.Content(role="model", parts=[call]))


async def main(url, *turns):
    headers = {"Authorization": f"Bearer {os.environ['REACH_TOKEN']}"}
    async with httpx.AsyncClient(headers=headers, timeout=300) as http:
        remote = RemoteA2aAgent("reach", f"{url}/.well-known/agent-card.json", httpx_client=http)
        desk = LlmAgent(name="desk", model=MockModel(model="mock"), sub_agents=[remote])
        runner = InMemoryRunner(desk, app_name="trial")
        session = await runner.session_service.create_session(app_name="trial", user_id="me")
        for turn in turns:
            message = types.Content(role="user", parts=[types.Part(text=turn)])
            events = runner.run_async(user_id="me", session_id=session.id, new_message=message)
            async for event in events:
                if event.error_message:
                    sys.exit(event.error_message)
                for part in event.content.parts if event.content else ():
                    if part.text and not part.thought:
                        print(f"{event.author}: {part.text}")
                    if part.function_call and event.author == "reach":
                        print(f"reach asks: {part.function_call.args}")


asyncio.run(main(*sys.argv[1:]))
