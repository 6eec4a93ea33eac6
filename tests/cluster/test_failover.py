import asyncio
from contextlib import AsyncExitStack

import httpx
import pytest

from reachnet.a2a.client import AgentClient
from tests.support.command import free_ports

_HEAD = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\n"


@pytest.fixture
async def client(here):
    client = AgentClient()
    yield client
    await client.close()


@pytest.fixture
async def replica(announce):
    """Starts one that says this much to each request, and then hangs up or freezes."""
    async with AsyncExitStack() as stack:

        async def start(says: bytes, freezes: bool = False, name: str = "qa"):
            heard: asyncio.Queue[bytes] = asyncio.Queue()

            async def answer(reader, writer) -> None:
                stack.callback(writer.close)
                heard.put_nowait(await reader.readuntil(b"body"))
                writer.write(says)
                if not freezes:
                    writer.close()

            server = await asyncio.start_server(answer, "127.0.0.1")
            stack.callback(server.close)
            url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            announce(name, url)
            return url, heard

        yield start


def post(client: AgentClient, url: str):
    return client.http(url).post(f"{url}/a?b=c", content=b"body", headers={"X-Key": "once"})


async def test_a_refused_request_goes_whole_to_a_replica_of_the_same_name(
    client, replica, announce
):
    dead = f"http://127.0.0.1:{free_ports(1)}"
    announce("qa", dead)
    _, other_agent = await replica(_HEAD + b"no", name="writing")
    with pytest.raises(httpx.ConnectError):
        await post(client, dead)

    _, heard = await replica(_HEAD + b"ok")
    assert (await post(client, dead)).text == "ok"
    request = heard.get_nowait()
    assert request.startswith(b"POST /a?b=c ") and b"X-Key: once" in request
    assert other_agent.empty()


async def test_a_request_that_was_received_is_not_repeated_unasked(client, replica):
    (crashing, _), (_, heard) = await replica(b""), await replica(_HEAD + b"ok")
    with pytest.raises(httpx.RemoteProtocolError):
        await post(client, crashing)
    assert heard.empty()
    assert (await post(client, crashing)).text == "ok"


@pytest.mark.parametrize("says", [b"", _HEAD + b"o"], ids=["before replying", "in its reply"])
async def test_a_frozen_replica_is_given_up_once_it_is_silent(client, replica, announce, says):
    frozen, heard = await replica(says, freezes=True)
    await replica(_HEAD + b"ok")
    waiting = asyncio.create_task(post(client, frozen))
    await heard.get()
    announce("qa", frozen, ago=11)
    with pytest.raises(httpx.ReadError):
        await waiting
    assert (await post(client, frozen)).text == "ok"


async def test_an_address_that_is_not_the_networks_has_no_stand_in(client, replica):
    _, heard = await replica(_HEAD + b"ok")
    with pytest.raises(httpx.ConnectError):
        await post(client, f"http://127.0.0.1:{free_ports(1)}")
    assert heard.empty()
