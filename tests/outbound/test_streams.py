import socket
import struct
from contextlib import suppress

import httpcore
import httpx
import pytest
import uvloop

from reachnet.outbound import OutboundPolicy, outbound_client


def test_a_peer_that_dies_as_it_is_reached_is_a_network_error(monkeypatch):
    connect = httpcore.AnyIOBackend.connect_tcp

    async def connect_and_be_reset(*arguments):
        stream = await connect(*arguments)
        with listener.accept()[0] as accepted:
            accepted.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        with suppress(httpcore.ReadError):
            await stream.read(1)
        return stream

    async def call():
        async with outbound_client(OutboundPolicy(["127.0.0.1"])) as client:
            await client.get(f"http://127.0.0.1:{listener.getsockname()[1]}")

    monkeypatch.setattr(httpcore.AnyIOBackend, "connect_tcp", connect_and_be_reset)
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.raises(httpx.TransportError):
        uvloop.run(call())
