import socket
import time

import httpcore
import pytest

from reachnet.outbound.streams import Stream


@pytest.fixture
async def connection():
    with socket.create_server(("127.0.0.1", 0)) as server:
        stream = await Stream.to(*server.getsockname(), 5)
        with server.accept()[0] as peer:
            yield stream, peer
        await stream.aclose()


async def test_a_hang_up_is_noticed_though_the_loop_was_kept_busy(connection):
    stream, peer = connection
    assert not stream.get_extra_info("is_readable")
    peer.close()
    time.sleep(0.1)  # noqa: ASYNC251
    assert stream.get_extra_info("is_readable")


async def test_a_reset_is_an_error_of_httpcores_and_spends_the_connection(connection):
    stream, peer = connection
    await stream.write(b"never read")
    peer.recv(1)
    peer.close()
    with pytest.raises(httpcore.ReadError):
        await stream.read(10, 5)
    assert stream.get_extra_info("is_readable")
    with pytest.raises(httpcore.WriteError):
        await stream.write(b"more")


async def test_silence_and_a_peer_that_does_not_read_time_out(connection):
    stream, _ = connection
    with pytest.raises(httpcore.ReadTimeout):
        await stream.read(10, 0.01)
    with pytest.raises(httpcore.WriteTimeout):
        await stream.write(bytes(2**25), 0.01)
