"""`reach mcp`, driven by the official MCP client."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from tests.support.command import REACH, eventually
from tests.support.model_server import ModelServer, Reply
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import copy_example, deliveries

ORDER = {"order_id": "ORD-2024-8899"}


@asynccontextmanager
async def workbench(reach, *flags, mode="auto"):
    arguments = ["mcp", *map(str, flags)]
    server = StdioServerParameters(
        command=REACH, args=arguments, env=reach.environment, cwd=reach.folder
    )
    with (reach.folder / "stderr").open("w") as stderr:
        async with Client(stdio_client(server, stderr), mode=mode) as client:
            yield client
    assert "Traceback" not in (reach.folder / "stderr").read_text()


async def result_of(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal_of(client, tool, **arguments) -> str:
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def test_a_workbench_reaches_the_named_documents_and_no_others(standing, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "policy.md").write_text("Refunds are paid within 14 days.")
    told = []

    async def note(_progress, _total, message):
        told.append(message)

    async with workbench(standing, "--docs", "shop", mode="legacy") as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert names == {"run_goal", "search", "verify", "get_result", "answer_question"}
        goal = {"goal": "When are refunds paid?"}
        report = (
            await client.call_tool("run_goal", goal, progress_callback=note)
        ).structured_content
        assert report["report"]["sentences"][0]["citations"][0]["source"] == "policy.md"
        assert "research: completed" in told
        found = await result_of(client, "search", query="annual leave refunds")
        assert [passage["source"] for passage in found["passages"]] == ["policy.md"]
        assert not {"sentences", "depths"} & found["passages"][0].keys()
        checked = await result_of(client, "verify", text="Refunds are paid within 90 days.")
        assert not checked["passed"] and checked["sentences"][0]["source"] == "policy.md"
        assert "docs" in await refusal_of(client, "search", query="leave", docs=str(tmp_path))
        assert "goal" in await refusal_of(client, "run_goal", goal=" ")
        assert "started here" in await refusal_of(client, "get_result", id="0" * 32)
        with pytest.raises(MCPError, match="no tool"):
            await client.call_tool("approve", {})
        [held] = (await standing.aside("token", "list", "--json")).json
        assert (held["scopes"], len(held["collections"])) == (["submit"], 1)
    assert standing("token", "list", "--json").json == []
    assert not (tmp_path / "out").exists()


@needs_sandbox
async def test_a_workbench_calls_granted_skills_and_only_a_person_approves(standing, tmp_path):
    file = copy_example(tmp_path)
    async with workbench(standing, "--worker", file) as client:
        status = await result_of(client, "order_status", **ORDER, region="east_china")
        assert status["result"]["status"] == "shipped"
        assert "reach serve" in await refusal_of(client, "notify_user", **ORDER)
        with standing.running("serve", file):
            assert "order_id" in await refusal_of(client, "notify_user", order_id="8899")
            goal = await result_of(client, "run_goal", goal="Notify the customer of ORD-2024-8899")
            assert "order-assistant" not in [step["agent"] for step in goal["steps"]]
            call = await result_of(client, "notify_user", **ORDER)
            assert call["state"] == "input_required"
            await client.call_tool("answer_question", {"id": call["id"], "text": "approved"})
            assert (await result_of(client, "get_result", id=call["id"]))["next"] == call["next"]
            assert deliveries(file) == []
            [approval] = (await standing.aside("approvals", "list", "--json")).json
            assert approval["id"] in call["next"]
            await standing.aside("approvals", "approve", approval["id"])
            assert (await result_of(client, "get_result", id=call["id"]))["state"] == "completed"
            assert len(deliveries(file)) == 1


async def test_with_a_model_a_goal_can_be_canceled_and_may_not_reach_other_skills(reach, tmp_path):
    file = copy_example(tmp_path)
    flags = ("--docs", file.with_name("README.md"), "--worker", file, "--skill", "order_status")
    with ModelServer([Reply("{}", delay=60)]) as model:
        reach.environment |= model.environment
        with reach.running("serve", "coordinator", "--port", 0), reach.running("serve", file):
            async with workbench(reach, *flags) as client:
                names = {tool.name for tool in (await client.list_tools()).tools}
                assert "order_status" in names and "notify_user" not in names
                planning = asyncio.create_task(
                    client.call_tool("run_goal", {"goal": "Notify them"})
                )
                await asyncio.to_thread(eventually, lambda: model.requests)
                planning.cancel()
                await asyncio.wait([planning])
                assert "order-assistant" in reach("agents", "list").stdout
            assert "order-assistant" not in str(model.requests[0].schema)
            assert [goal["state"] for goal in reach("goals", "list", "--json").json] == ["canceled"]
