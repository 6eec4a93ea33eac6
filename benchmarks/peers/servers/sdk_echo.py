"""An echo agent on the plain SDK: PORT [SQLITE_FILE]. It has no authentication."""

import sys

import uvicorn
from a2a.helpers import new_task_from_user_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import DatabaseTaskStore, InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, Part
from sqlalchemy.ext.asyncio import create_async_engine
from starlette.applications import Starlette


class Echo(AgentExecutor):
    async def execute(self, context, event_queue):
        await event_queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        await task.add_artifact([Part(text=context.get_user_input())])
        await task.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


port, *database = sys.argv[1:]
store = InMemoryTaskStore()
if database:
    engine = create_async_engine(f"sqlite+aiosqlite:///{database[0]}", connect_args={"timeout": 60})
    store = DatabaseTaskStore(engine)
card = AgentCard(name="echo", description="Echoes.", version="1")
handler = DefaultRequestHandler(Echo(), store, card)
app = Starlette(routes=[*create_jsonrpc_routes(handler, "/"), *create_agent_card_routes(card)])
uvicorn.run(app, port=int(port), log_level="error")
