"""An echo agent on our serving core, with its defaults: durable and authenticated."""

import sys

from a2a.types import AgentCard

from reachnet.a2a.agent import Agent, Assignment, Service
from reachnet.a2a.content import Content
from reachnet.a2a.serving.process import run_alone


class Echo(Agent):
    card = AgentCard(name="echo", description="Echoes.", version="1")

    async def handle(self, assignment: Assignment) -> Content:
        return Content(assignment.content.text)


run_alone(Service("echo", Echo), int(sys.argv[1]))
