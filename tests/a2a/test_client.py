import asyncio

import pytest
from a2a.types import Message, Part, Role

from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content
from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import new_message, result_of, state_name
from reachnet.errors import InputRequired, NodeError, UsageError
from reachnet.listening import listen, url_of
from reachnet.nodes.agent import AgentNode, Letter
from tests.support.stock_agent import stock_agent
from tests.support.tasks import answered, new_context


@pytest.fixture
async def client():
    client = AgentClient()
    yield client
    await client.close()


async def call(client, url):
    peer = Peer("poet", url, await client.card("poet", url))
    return await client.call(peer, new_message(Content("A poem"), Role.ROLE_USER))


async def in_chunks(_, task):
    await task.start_work()
    for number, chunk in enumerate(["Roses ", "are red, ", "玫瑰是红的。"]):
        await asyncio.sleep(0.05)
        await task.add_artifact(
            [Part(text=chunk)], "poem", append=number > 0, last_chunk=number == 2
        )
    await task.complete()


@pytest.mark.parametrize("streaming", [True, False])
async def test_an_artifact_in_appended_chunks_is_its_exact_text(client, streaming):
    async with stock_agent(in_chunks, streaming=streaming) as url:
        task = await call(client, url)

    assert result_of(task).text == "Roses are red, 玫瑰是红的。"


async def test_a_reply_with_no_task_is_a_completed_one(client):
    async def reply(_, task):
        message = Message(message_id="m", role=Role.ROLE_AGENT, parts=[Part(text="Roses.")])
        await task.event_queue.enqueue_event(message)

    async with stock_agent(reply, makes_task=False) as url:
        task = await call(client, url)

    assert (state_name(task), result_of(task).text) == ("completed", "Roses.")


async def test_a_card_cannot_send_the_call_to_another_origin(client):
    with listen(0, "elsewhere") as elsewhere:
        elsewhere.setblocking(False)
        async with stock_agent(in_chunks, advertises=url_of(elsewhere)) as url:
            with pytest.raises(UsageError, match=f"another origin, {url_of(elsewhere)}"):
                await call(client, url)
        with pytest.raises(BlockingIOError):
            elsewhere.accept()


async def test_an_agent_that_is_down_is_named(client):
    with listen(0, "gone") as listener:
        url = url_of(listener)

    with pytest.raises(NodeError, match=f"poet is not answering at {url}"):
        await call(client, url)


async def test_a_remote_question_reaches_our_caller_and_the_answer_its_task(client, runtime):
    received = []

    async def ask_first(request, task):
        received.append((request.task_id, request.get_user_input()))
        if len(received) == 1:
            return await task.requires_input(task.new_agent_message([Part(text="About what?")]))
        await task.add_artifact([Part(text=f"Ode to {request.get_user_input()}")])
        return await task.complete()

    async with stock_agent(ask_first) as url:

        async def locate(_):
            return Peer("poet", url, await client.card("poet", url))

        node = AgentNode(
            "poet", client, locate, description="", idempotent=False, timeout_seconds=9
        )
        runtime.executor.grant([node])
        letter, context = Letter(content=Content("A poem")), new_context()
        with pytest.raises(InputRequired, match="About what") as pause:
            await runtime.executor.invoke(node, letter, context, "1")
        context = answered(context, pause.value.waiting.questions[0].key, "rain")
        reply = await runtime.executor.invoke(node, letter, context, "1")

    assert reply.content.text == "Ode to rain"
    assert received == [(received[0][0], "A poem"), (received[0][0], "rain")]
