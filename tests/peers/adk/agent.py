"""A Google ADK poet with a mock model, behind `to_a2a`. Usage: python agent.py PORT"""

import sys

import uvicorn
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import LlmAgent
from google.adk.models import BaseLlm, LlmResponse
from google.genai import types


class MockModel(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        asked = llm_request.contents[-1].parts[0].text
        parts = [types.Part(text="Let me think.", thought=True), types.Part(text=f"Ode: {asked}")]
        yield LlmResponse(content=types.Content(role="model", parts=parts))


port = int(sys.argv[1])
poet = LlmAgent(name="poet", description="Writes poems. 写诗。", model=MockModel(model="mock"))
uvicorn.run(to_a2a(poet, host="127.0.0.1", port=port), host="127.0.0.1", port=port)
