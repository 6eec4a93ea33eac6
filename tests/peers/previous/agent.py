"""A poet on a2a-sdk 0.3. It asks for a subject, and sends its poem in two chunks.

Usage: python agent.py JSONRPC|HTTP+JSON. It prints its address.
"""

import socket
import sys

import uvicorn
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentSkill, Part, TextPart
from a2a.utils import new_agent_text_message, new_task


class Poet(AgentExecutor):
    async def execute(self, context, event_queue):
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        if not context.current_task:
            await event_queue.enqueue_event(new_task(context.message))
            await task.requires_input(new_agent_text_message("About what?"), final=True)
            return
        await task.start_work()
        for text, append in (("Ode to ", False), (context.get_user_input(), True)):
            await task.add_artifact([Part(root=TextPart(text=text))], "poem", append=append)
        await task.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


binding = sys.argv[1]
listener = socket.create_server(("127.0.0.1", 0))
url = f"http://127.0.0.1:{listener.getsockname()[1]}"
card = AgentCard(
    name="poet",
    description="Writes poems.",
    version="1",
    url=url,
    preferred_transport=binding,
    capabilities=AgentCapabilities(streaming=True),
    default_input_modes=["text/plain"],
    default_output_modes=["text/plain"],
    skills=[AgentSkill(id="poem", name="Poem", description="Writes a poem.", tags=["poem"])],
)
application = A2AStarletteApplication if binding == "JSONRPC" else A2ARESTFastAPIApplication
app = application(card, DefaultRequestHandler(Poet(), InMemoryTaskStore())).build()
print(url, flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])
