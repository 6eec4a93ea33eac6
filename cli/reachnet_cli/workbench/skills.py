"""The skills that the operator granted to a workbench."""

import re
import shlex
from collections.abc import Sequence

from a2a.types import Role

from reachnet.a2a.content import Content
from reachnet.a2a.tasks import new_message
from reachnet.api.local import LocalNodes
from reachnet.contracts.action import ActionRequest
from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.errors import RunError, UsageError
from reachnet.nodes.definition import Node
from reachnet.nodes.runner import Runner
from reachnet.settings import load_settings
from reachnet.skills.equipment import Equipment
from reachnet_cli.connection import Connection
from reachnet_cli.workbench.access import Access
from reachnet_cli.workbench.server import Report, Tool
from reachnet_cli.workbench.tasks import Tasks


class Skills:
    """Safe skills run here. Dangerous ones go to their worker, where a person can approve them."""

    def __init__(
        self,
        connection: Connection,
        access: Access,
        equipment: Equipment,
        names: Sequence[str],
        tasks: Tasks,
    ) -> None:
        self._connection = connection
        self._access = access
        self._equipment = equipment
        self._tasks = tasks
        self._nodes = _chosen(equipment.nodes(connection.home, load_settings().profile), names)
        for node in self._nodes:
            # A call that makes a result stale may run in the worker, unseen from here.
            node.definition = node.definition.model_copy(update={"cache_seconds": 0})
        self._local = LocalNodes()
        self._local.grant(self._nodes, equipment.file)

    def tools(self) -> list[Tool]:
        return [self._tool(node) for node in self._nodes]

    async def close(self) -> None:
        await self._local.close()

    def _tool(self, node: Node) -> Tool:
        definition = node.definition
        runner = Runner(node, self._equipment.file.security.max_args_depth)

        async def call(arguments: JsonObject, _: Report) -> JsonObject:
            if definition.dangerous:
                return await self._ask_worker(definition.id, runner.validate(arguments))
            return {"result": await self._local.call(definition.id, arguments)}

        remarks = [
            definition.description,
            definition.cannot and f"It cannot: {definition.cannot}",
            definition.avoid_when and f"Avoid it when: {definition.avoid_when}",
            "Each call waits for a person's approval." * definition.dangerous,
        ]
        description = " ".join(filter(None, remarks))
        name = tool_name(definition.id)
        return Tool(name, description, definition.parameters, call, not definition.dangerous)

    async def _ask_worker(self, skill: str, arguments: JsonObject) -> JsonObject:
        name, client = self._equipment.file.agent.name, self._connection.client
        if name not in await self._connection.running():
            start = shlex.join(["reach", "serve", str(self._equipment.path)])
            raise RunError(f"{skill} needs approval, so its worker must be running: {start}")
        await self._access.collections()
        worker = await self._connection.local(name)
        content = Content.of(ActionRequest(skill=skill, arguments=canonical_json(arguments)))
        task = await client.send(worker, new_message(content, Role.ROLE_USER))
        return self._tasks.keep(worker, await client.follow(worker, task))


def tool_name(skill: str) -> str:
    """Model providers take only these characters in a tool's name, and a skill's may be Chinese."""
    return re.sub(r"[^A-Za-z0-9_-]", lambda found: f"u{ord(found[0]):x}", skill)[:64]


def _chosen(nodes: Sequence[Node], names: Sequence[str]) -> list[Node]:
    public = {node.definition.id: node for node in nodes if node.definition.visibility == "public"}
    if unknown := [name for name in names if name not in public]:
        known = ", ".join(public) or "none"
        raise UsageError(f"--skill {unknown[0]} is not a public skill. The worker has: {known}.")
    return [public[name] for name in dict.fromkeys(names or public)]
