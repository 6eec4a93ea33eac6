"""One process of a Google ADK pipeline: NAME PORT [--state FOLDER] [--stages NAME:PORT...]

A stage is an `LlmAgent` with a mock model. With stages, it is the `SequentialAgent` over them.
With a folder, its sessions and tasks are kept in SQLite. It has no authentication.
"""

import argparse
import sqlite3
from contextlib import closing

import uvicorn
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import LlmAgent, SequentialAgent
from google.adk.models import BaseLlm, LlmResponse
from google.genai import types

parser = argparse.ArgumentParser()
parser.add_argument("name")
parser.add_argument("port", type=int)
parser.add_argument("--state")
parser.add_argument("--stages", nargs="*")
arguments = parser.parse_args()


class MockModel(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        parts = [types.Part(text=f"Done by {arguments.name}.")]
        yield LlmResponse(content=types.Content(role="model", parts=parts))


def pipeline():
    from google.adk.agents.remote_a2a_agent import RemoteA2aAgent

    stages = [
        RemoteA2aAgent(name, f"http://127.0.0.1:{port}/.well-known/agent-card.json")
        for name, port in (stage.split(":") for stage in arguments.stages)
    ]
    return SequentialAgent(name=arguments.name, sub_agents=stages)


def stores(agent):
    from a2a.server.tasks import DatabaseTaskStore
    from google.adk.runners import Runner
    from google.adk.sessions.sqlite_session_service import SqliteSessionService
    from sqlalchemy.ext.asyncio import create_async_engine

    path = f"{arguments.state}/{agent.name}"
    # The quickest set-up that we found: write-ahead logs, and not `DatabaseSessionService`.
    for file in (f"{path}.db", f"{path}-sessions.db"):
        with closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA journal_mode=WAL")
    sessions = SqliteSessionService(f"{path}-sessions.db")
    engine = create_async_engine(f"sqlite+aiosqlite:///{path}.db", connect_args={"timeout": 60})
    runner = Runner(app_name=agent.name, agent=agent, session_service=sessions)
    return {"runner": runner, "task_store": DatabaseTaskStore(engine)}


agent = (
    pipeline() if arguments.stages else LlmAgent(name=arguments.name, model=MockModel(model="mock"))
)
kept = stores(agent) if arguments.state else {}
app = to_a2a(agent, host="127.0.0.1", port=arguments.port, **kept)
uvicorn.run(app, host="127.0.0.1", port=arguments.port, log_level="error")
