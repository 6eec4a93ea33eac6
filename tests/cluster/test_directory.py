import asyncio
import socket
from contextlib import closing

import pytest

from reachnet.a2a.addresses import name_at
from reachnet.cluster.checks import checks_folder, share_checks
from reachnet.cluster.presence import present
from reachnet.errors import ConfigurationError
from reachnet.exposure import ServerSettings
from reachnet.identity.caller import Caller
from reachnet.identity.signing import Signer, Verifier
from reachnet.identity.tokens import (
    HASH_VARIABLE,
    hash_token,
    operator_hash,
    operator_token,
    server_environment,
    share_operator_hash,
)
from reachnet.runtime import Runtime
from reachnet.settings import Limits, Settings
from tests.support.pushing import until


def test_only_processes_that_are_heard_from_and_within_reach_are_listed(here, announce):
    announce("qa", "http://127.0.0.1:1")
    announce("qa", "http://127.0.0.1:2", ago=11)
    announce("qa", "http://127.0.0.1:3", state="left")
    announce("qa", "http://127.0.0.1:4", machine="another")
    announce("qa", "http://127.0.0.1:5", home=str(here.root))  # Its lock is not held.
    for replica in ("a", "b"):
        announce("writing", "http://writing.invalid:8802", machine=replica, home=replica)

    assert here.addresses() == {
        "qa": "http://127.0.0.1:1",
        "writing": "http://writing.invalid:8802",
    }
    assert (len(here.others("writing")), len(here.replicas("writing"))) == (2, 1)
    assert name_at(here, "http://writing.invalid:8802/tasks") == "writing"
    assert name_at(here, "http://127.0.0.1:2") is None


def test_a_frozen_process_of_this_home_is_given_up_only_for_a_live_replica(here, announce):
    announce("qa", "http://127.0.0.1:1", ago=11, home=str(here.root))
    assert not here.directory.is_silent("http://127.0.0.1:1")
    announce("qa", "http://127.0.0.1:2")
    assert here.directory.is_silent("http://127.0.0.1:1")


@pytest.fixture
async def server(there, monkeypatch):
    monkeypatch.setattr("reachnet.replicas.lease.BEATS_IN_A_LEASE", 200)
    with closing(Runtime("qa", there, Settings())) as runtime:
        await runtime.lease.take()
        yield runtime
        await runtime.lease.give_up(5)


async def test_a_server_is_listed_from_when_it_serves_until_it_is_told_to_stop(
    here, server, announce
):
    stop = asyncio.Event()
    async with present(server, "http://127.0.0.1:1", stop) as join:
        assert here.address("qa") is None
        join()
        assert here.address("qa") == "http://127.0.0.1:1"
        announce("qa", "http://127.0.0.1:2", ago=11, home=str(server.home.root))
        await until(lambda: here.address("qa") == "http://127.0.0.1:1")
        stop.set()
        await until(lambda: not here.address("qa"))
    assert not here.directory.is_silent("http://127.0.0.1:1")


async def test_after_an_outage_the_others_are_given_time_to_be_heard(server, announce, monkeypatch):
    url, directory = "http://127.0.0.1:1", server.home.directory
    announce("writing", url)
    async with present(server, None, asyncio.Event()):
        with monkeypatch.context() as outage:
            outage.setattr("reachnet.cluster.directory.SLOWEST_SECONDS", 0)
            outage.setattr("reachnet.cluster.directory._GRACE_SECONDS", 0.2)
            announce("writing", url, ago=11)
            await server.lease.heartbeat.beat(lambda _: None)
            assert not directory.is_silent(url)

        await until(lambda: directory.is_silent(url))


def test_a_grant_signed_on_one_home_holds_on_another(here, there):
    caller = Caller.model_validate(
        {"user": "li", "grant": {"goal": "g", "budget": Limits().budget}}
    )
    assert Verifier(there).caller(Signer(here).grant(caller, "qa"), "qa") == caller
    assert not (there.root / "keys").exists()


def test_only_a_stated_token_of_a_standing_coordinator_replaces_the_operators(
    here, there, monkeypatch
):
    share_operator_hash(here, is_temporary=False)
    first = hash_token(operator_token(here))
    share_operator_hash(there, is_temporary=False)
    assert operator_hash(there) == first
    assert not server_environment(there)[HASH_VARIABLE] and not (there.root / "token").exists()

    monkeypatch.setenv("REACH_TOKEN", "another")
    share_operator_hash(there, is_temporary=True)
    assert operator_hash(here) == first
    share_operator_hash(there, is_temporary=False)
    assert operator_hash(here) == hash_token("another")


def test_custom_checks_reach_other_homes_until_their_own_takes_them_back(here, there):
    script = here.folder("checks") / "价格" / "main.py"
    script.parent.mkdir()
    script.write_text("print(1)")
    share_checks(here)
    share_checks(there)
    assert (checks_folder(there) / "价格" / "main.py").read_text() == "print(1)"

    script.unlink()
    share_checks(here)
    assert not list(checks_folder(there).iterdir())


def test_peers_are_told_the_listening_address_unless_another_is_stated(here, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert ServerSettings().for_peers("qa", listener, here) == f"http://127.0.0.1:{port}"
        # The way to a database on this very machine says nothing of how others get here.
        everywhere = ServerSettings(host="0.0.0.0").for_peers("qa", listener, here)
        assert everywhere == f"http://{socket.gethostname().lower()}:{port}"
        monkeypatch.setenv("REACH_PEER_URL", "http://{name}:{port}")
        stated = ServerSettings().with_variables("qa")
        assert stated.for_peers("qa", listener, here) == f"http://qa:{port}"
    monkeypatch.setenv("REACH_PEER_URL", "http://proxy/qa")
    with pytest.raises(ConfigurationError, match=r"The peer URL .* no path"):
        ServerSettings().with_variables("qa")
