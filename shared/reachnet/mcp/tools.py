"""Lists an MCP server's tools, and calls each as a node."""

import asyncio
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mcp import Client, MCPError
from mcp.types import CallToolResult, TextContent, Tool
from pydantic import JsonValue

from reachnet.contracts.base import JsonObject
from reachnet.errors import ConfigurationError, NodeError, PermissionNeeded
from reachnet.mcp.http import HttpLink
from reachnet.mcp.link import Link
from reachnet.mcp.stdio import StdioLink
from reachnet.nodes.context import Call
from reachnet.nodes.definition import Confinement, Node, NodeDefinition
from reachnet.nodes.schema import Schema
from reachnet.skills.agentfile import McpServer
from reachnet.skills.results import stated_error, without_secrets

MAX_TOOLS = 1000
MAX_PAGES = 100


def link_to(name: str, server: McpServer, folder: Path, allowed_domains: Sequence[str]) -> Link:
    if server.url:
        return HttpLink(name, server, allowed_domains)
    return StdioLink(name, server, folder)


def list_definitions(link: Link) -> list[NodeDefinition]:
    """The granted tools. They are read once, so a server cannot change one after it was granted."""
    server = link.server
    # In a thread, because the caller may or may not be inside an event loop.
    with ThreadPoolExecutor(1) as pool:
        offered = {tool.name: tool for tool in pool.submit(asyncio.run, _list(link)).result()}
    if unknown := [name for name in (*server.tools, *server.read_only) if name not in offered]:
        known = ", ".join(offered)[:500] or "none"
        raise ConfigurationError(f"the server has no tool {unknown[0]!r}. It has: {known}.")
    return [_definition(offered[name], server) for name in dict.fromkeys(server.tools or offered)]


async def _list(link: Link) -> list[Tool]:
    async def all_pages(client: Client) -> list[Tool]:
        tools: list[Tool] = []
        cursor = None
        for _ in range(MAX_PAGES):
            page = await client.list_tools(cursor=cursor)
            tools += page.tools
            if len(tools) > MAX_TOOLS:
                break
            if not (cursor := page.next_cursor):
                return tools
        raise ConfigurationError(f"the server lists over {MAX_TOOLS} tools or {MAX_PAGES} pages.")

    seconds = link.server.timeout_seconds
    try:
        async with asyncio.timeout(seconds):
            return await link.use(all_pages)
    except TimeoutError:
        message = f"the server listed no tools in {seconds:g} s. Check it and timeout_seconds."
        raise ConfigurationError(message) from None
    except (NodeError, PermissionNeeded) as error:
        raise ConfigurationError(str(error)) from None
    except (MCPError, RuntimeError, ValueError):  # The SDK raises each for a reply it rejects.
        raise ConfigurationError("the server does not list tools in MCP. Check it.") from None
    finally:
        await link.close()


def _definition(tool: Tool, server: McpServer) -> NodeDefinition:
    # What a server says of its own tools, `readOnlyHint` included, is not the operator's word.
    read_only = tool.name in server.read_only
    for schema in (tool.input_schema, tool.output_schema or {}):
        Schema(schema, f"a schema of {tool.name}")
    return NodeDefinition(
        id=server.prefix + tool.name,
        type="mcp",
        protocol="http" if server.url else "stdio",
        endpoint=server.url.partition("?")[0] if server.url else server.words[0],
        description=tool.description or tool.title or tool.name,
        parameters=tool.input_schema,
        returns=tool.output_schema,
        timeout_seconds=server.timeout_seconds,
        idempotent=read_only,
        dangerous=not read_only,
    )


class ToolNode(Node):
    def __init__(self, definition: NodeDefinition, link: Link) -> None:
        self.definition = definition
        self._link = link
        self._tool = definition.id.removeprefix(link.server.prefix)
        server = link.server
        self.confinement = Confinement(
            isolation="allow-list" if server.url else "none",
            variables=[server.token_variable] if server.token_variable else server.secrets,
        )

    async def run(self, arguments: JsonObject, call: Call) -> JsonValue:
        secrets = self._link.secrets().values()
        try:
            result = await self._link.use(lambda client: client.call_tool(self._tool, arguments))
        except MCPError as error:
            failure = error.message
        else:
            if not result.is_error:
                return without_secrets(_value_of(result), secrets)
            failure = _text_of(result) or "The tool failed."
        line = stated_error(json.dumps({"error": failure}).encode(), call.context.language, secrets)
        message = call.context.say("explained", node=self.definition.id, message=line)
        raise NodeError("failed", message)

    async def close(self) -> None:
        await self._link.close()


def _value_of(result: CallToolResult) -> JsonValue:
    if result.structured_content is not None:
        structured: JsonValue = result.structured_content
        return structured
    others: list[JsonValue] = [
        block.model_dump(mode="json", by_alias=True, exclude_none=True)
        for block in result.content
        if not isinstance(block, TextContent)
    ]
    value: JsonObject = {"text": _text_of(result)}
    return value | {"with": others} if others else value


def _text_of(result: CallToolResult) -> str:
    return "\n".join(block.text for block in result.content if isinstance(block, TextContent))
