"""One method for each interface. Each makes a case's call, and gives the reply as text."""

import json
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any, Self
from uuid import uuid4

import httpx
import mcp

import reachnet
from benchmarks.features.network import Network
from reachnet.home import COORDINATOR
from tests.support.command import REACH, TOKEN

_AGENT_FILE = "depot/agent.toml"
_PATIENCE_SECONDS = 120


@dataclass
class Interfaces:
    network: Network
    web: httpx.AsyncClient
    client: reachnet.Client
    nodes: reachnet.LocalNodes
    stack: AsyncExitStack
    workbenches: dict[str, mcp.Client] = field(default_factory=dict)

    @classmethod
    async def opened(cls, network: Network, stack: AsyncExitStack) -> Self:
        web = httpx.AsyncClient(
            base_url=network.reach.home.address(COORDINATOR),
            headers={"Authorization": f"Bearer {TOKEN}", "A2A-Version": "1.0"},
            timeout=_PATIENCE_SECONDS,
        )
        nodes = reachnet.LocalNodes(agent_file=_AGENT_FILE, approve=lambda _: True)
        clients = [await stack.enter_async_context(e) for e in (web, reachnet.Client(), nodes)]
        return cls(network, *clients, stack)

    async def cli(self, arguments: list[object], approve: bool) -> str:
        finished = await self.network.reach.aside(*arguments, "--json")
        if approve and finished.stdout:
            return await self.cli(["approvals", "approve", _approval_in(finished.json)], False)
        return finished.stdout or finished.stderr

    async def http(self, call: str | dict[str, Any], _: bool) -> str:
        """A path to get, or a `post` with its `body`."""
        if isinstance(call, str):
            return (await self.web.get(call)).text
        return (await self.web.post(call["post"], json=call.get("body", {}))).text

    async def a2a(self, call: str | dict[str, Any], approve: bool) -> str:
        """A path to get, or a message's `text` and `data`, for an `agent` or the coordinator."""
        if isinstance(call, str):
            return await self.http(call, approve)
        parts = [{kind: call[kind]} for kind in ("text", "data") if kind in call]
        message = {"messageId": uuid4().hex, "role": "ROLE_USER", "parts": parts}
        url = self.network.reach.home.address(call.get("agent", COORDINATOR))
        request = {"message": message, "configuration": {"historyLength": 0}}
        reply = await self.web.post(f"{url}/message:send", json=request)
        if not approve:
            return reply.text
        return await self._approved(await self.client.result(reply.json()["task"]["id"]))

    async def console(self, call: str | dict[str, Any], approve: bool) -> str:
        """A page, or the form of a goal, whose page is read as it begins and as it ends."""
        if isinstance(call, str):
            return (await self.web.get(f"/console{call}")).text
        page = await self.web.post("/console/goals", data=call, follow_redirects=True)
        result = await self.client.result(goal := page.url.path.rpartition("/")[2])
        if approve:
            await self.web.get(page.url)
            decision = f"/console/approvals/{_approval_in(result.model_dump())}"
            await self.web.post(decision, data={"decision": "approved"})
            await self.client.result(goal)
        return (await self.web.get(page.url)).text

    async def mcp(self, call: dict[str, Any], approve: bool) -> str:
        """A `tool` and its `arguments`. The server for its `docs` starts in the first round."""
        workbench = await self._workbench(call.get("docs", ""))
        reply = await workbench.call_tool(call["tool"], call["arguments"])
        if approve:
            [pending] = (await self.web.get("/approvals")).json()
            await self.web.post(f"/approvals/{pending['id']}", json={"decision": "approved"})
            reply = await workbench.call_tool("get_result", {"id": pending["task"]})
        return reply.content[0].text

    async def library(self, call: dict[str, Any], approve: bool) -> str:
        """A `node` and its `arguments`, the `result` of a goal, or the arguments of `run`."""
        if "node" in call:
            return json.dumps(await self.nodes.call(call["node"], call["arguments"]))
        if "result" in call:
            return (await self.client.result(call["result"])).model_dump_json()
        result = await self.client.run(**call)
        return await self._approved(result) if approve else result.model_dump_json()

    async def _approved(self, waiting: reachnet.GoalResult) -> str:
        approval = _approval_in(waiting.model_dump())
        await self.web.post(f"/approvals/{approval}", json={"decision": "approved"})
        return (await self.client.result(waiting.id)).model_dump_json()

    async def _workbench(self, docs: str) -> "mcp.Client":
        if docs not in self.workbenches:
            reach, flags = (
                self.network.reach,
                ["--docs", docs] if docs else ["--worker", _AGENT_FILE],
            )
            server = mcp.StdioServerParameters(
                command=REACH, args=["mcp", *flags], env=reach.environment, cwd=reach.folder
            )
            self.workbenches[docs] = await self.stack.enter_async_context(mcp.Client(server))
        return self.workbenches[docs]


def _approval_in(result: dict[str, Any]) -> str:
    """A goal that waits for none then fails its case, since it gives no receipt."""
    return result["waiting"]["approvals"][0]["id"] if result["waiting"] else "none"
