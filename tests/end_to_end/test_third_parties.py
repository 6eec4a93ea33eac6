"""Agents that know nothing of this project, as writers, researchers and workers."""

import asyncio
import shlex
from contextlib import AsyncExitStack

import pytest
from a2a.types import Part

from tests.support.command import Reach
from tests.support.reports import save
from tests.support.stock_agent import stock_agent
from tests.support.strangers import Talker, copying, saying

GOAL = "When are refunds paid?"
FACT = "Refunds are paid within 14 days."
SETTINGS = """
[collections.shop]
paths = ["shop"]

[[routing.rules]]
trigger = "poem"
target = "poet"
"""


@pytest.fixture(scope="module")
def network(tmp_path_factory, new_home):
    folder = tmp_path_factory.mktemp("third-parties")
    documents = {"shop/policy.md": f"{FACT}\n", "private/policy.md": "Refunds take 3 days.\n"}
    command = Reach(new_home(folder / "home"), save(folder, {"reach.toml": SETTINGS, **documents}))
    with command.up():
        yield command


@pytest.fixture
async def join(network):
    """Registers a stock agent as `poet`, with these roles on `shop`, until the test ends."""
    async with AsyncExitStack() as agents:

        async def start(script, *roles):
            url = await agents.enter_async_context(stock_agent(script))
            await network.aside("agents", "add", url)
            agents.push_async_callback(network.aside, "agents", "remove", "poet")
            for role in roles:
                await network.aside(
                    "agents", "grant", "poet", "--role", role, "--collection", "shop"
                )

        yield start


async def run(network, role, docs="shop"):
    return await network.aside("run", GOAL, "--docs", docs, "--agent", f"{role}=poet", "--json")


def said(finished):
    return [sentence["text"] for sentence in finished.json["report"]["sentences"]]


async def test_documents_go_only_where_the_operator_has_granted_them(network, join):
    await join(writer := Talker(copying), "writing")

    refused = await run(network, "writing", "private")
    assert (refused.code, writer.heard) == (2, [])
    await network.aside(*shlex.split(refused.json["reason"].partition("with: reach ")[2]))
    allowed = await run(network, "writing", "private")
    shown = (await network.aside("agents", "show", "poet")).stdout

    assert (said(allowed), allowed.json["rulings"]) == (["Refunds take 3 days."], [])
    assert f"Granted writing on: {network.folder / 'private'}, collection:shop" in shown
    assert "100% of the last 1 succeeded" in shown


async def test_a_text_writer_is_told_in_words_what_failed(network, join):
    writer = Talker(
        "Refunds are paid within 41 days [1]. They are free [7].",
        f"<think>Try 99 [3].</think>Sure!\n\n{FACT}",
    )
    await join(writer, "writing")

    finished = await run(network, "writing")

    assert (said(finished), finished.json["degraded"]) == ([FACT], False)
    assert f"[1] {FACT}" in writer.heard[0]
    assert "“Refunds are paid within 41 days.” failed numbers_match" in writer.heard[1]
    assert "It cites [7], which is not among the evidence" in writer.heard[1]


async def test_a_writer_that_errs_is_replaced_by_one_of_this_home(network, join):
    async def fail(_, task):
        await task.failed(saying(task, "Out of ink."))

    await join(fail, "writing")

    finished = await run(network, "writing")

    [ruling] = finished.json["rulings"]
    assert (ruling["standard"], ruling["agent"], said(finished)) == (
        "work_delivered",
        "poet",
        [FACT],
    )
    assert "Out of ink." in ruling["reason"]


async def test_a_text_researchers_invention_is_never_evidence(network, join):
    invention = '"Refunds are paid within 90 days."'
    await join(researcher := Talker(f'{invention}\n"{FACT}"', invention), "research")

    mixed, invented = await run(network, "research"), await run(network, "research")

    assert said(mixed) == said(invented) == [FACT]
    assert "1 of 2 from poet" in mixed.json["rulings"][0]["reason"]
    assert invented.json["rulings"][0]["decision"] == "reassign"
    assert "90 days" not in mixed.stdout + invented.stdout
    assert not any("14 days" in each for each in researcher.heard)


async def test_authorization_is_asked_of_the_caller_until_the_agent_has_it(network, join):
    heard = []

    async def sign_in_first(request, task):
        heard.append(request.get_user_input())
        if len(heard) < 3:
            return await task.requires_auth()
        await task.add_artifact([Part(text="Roses.")])
        return await task.complete()

    await join(sign_in_first)

    asked = await network.aside("run", "A poem", "--json")
    again = await network.aside("goals", "answer", asked.json["id"], "Done", "--json")
    done = await network.aside("goals", "answer", asked.json["id"], "Now", "--json")

    assert (asked.code, again.code, done.json["report"]["markdown"]) == (3, 3, "Roses.")
    assert asked.json["waiting"]["questions"][0]["auth"]
    assert heard == ["A poem", "Done", "Now"]


async def test_a_remote_cancel_or_rejection_reaches_the_caller_as_such(network, join):
    async def decline(request, task):
        end = task.cancel if "sad" in request.get_user_input() else task.reject
        await end(saying(task, "Not today."))

    await join(decline)

    canceled, rejected = await asyncio.gather(
        network.aside("run", "A sad poem", "--json"), network.aside("run", "A poem", "--json")
    )

    assert (canceled.json["state"], canceled.code, rejected.code) == ("canceled", 1, 2)
    assert canceled.json["reason"] == "poet ended the task as canceled. Not today."
    assert rejected.json["reason"] == "poet ended the task as rejected. Not today."
