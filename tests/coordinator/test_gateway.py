"""Sending documents and relaying, as a command on another machine does."""

from collections.abc import AsyncIterator
from pathlib import Path

import pytest

from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content
from reachnet.contracts.collection import Collection
from reachnet.contracts.inventory import SENT_PATH, Received, Sending, SentFile
from reachnet.documents.copies import copy_of, read_copy
from reachnet.documents.reading import read_file
from reachnet.errors import ConfigurationError, UsageError
from reachnet.home import Home
from reachnet.identity.terms import TokenRequest
from reachnet.identity.tokens import operator_token
from reachnet.sources.sending import Sender
from reachnet_cli.calling import send_request
from reachnet_cli.connection import Connection
from reachnet_cli.remote import Remote, stated_remote
from reachnet_coordinator.gateway import gateway_routes
from tests.support.serving import Scripted, served


async def _whose(assignment) -> Content:
    return Content(assignment.context.caller.user)


@pytest.fixture
async def gateway(make_runtime) -> AsyncIterator[Scripted]:
    agent, client = Scripted(make_runtime("coordinator"), _whose), AgentClient()
    agent.routes = lambda: gateway_routes(agent.runtime, client)
    async with served(agent):
        yield agent
    await client.close()


@pytest.fixture
async def li(gateway, tmp_path) -> AsyncIterator[Connection]:
    token = (await gateway.runtime.tokens.issue(TokenRequest(user="li"))).token
    remote = Remote(gateway.runtime.home.address("coordinator"), token)
    connection = Connection(Home(tmp_path / "laptop"), remote=remote)
    yield connection
    await connection.client.close()


@pytest.fixture
def folder(tmp_path) -> Path:
    (tmp_path / "notes" / "人事").mkdir(parents=True)
    (tmp_path / "notes" / "人事" / "leave.md").write_text("# Leave\n\nIt is 25 days.\n", "utf-16")
    (tmp_path / "notes" / "rates.csv").write_text("city,rate\r\nParis,180\r\n")
    (tmp_path / "notes" / "scan.pdf").write_text("not a PDF")
    (tmp_path / "notes" / ".env").write_text("SECRET=1")
    return tmp_path / "notes"


async def send(connection: Connection, *docs, told: list | None = None, **named) -> list[str]:
    tell = (told if told is not None else []).append
    sender = Sender(connection.operate, await connection.caller(), connection.home.root, tell)
    return await sender.collections(docs, named)


async def documents_of(gateway, key: str) -> dict:
    copy = await copy_of(gateway.runtime, key, Collection())
    return {
        name: await read_copy(gateway.runtime, key, name, e) for name, e in copy.entries.items()
    }


async def test_sent_documents_read_as_they_do_here_and_only_for_their_sender(gateway, li, folder):
    [key] = await send(li, folder)
    names = ["人事/leave.md", "rates.csv", "scan.pdf"]
    assert await documents_of(gateway, key) == {n: read_file(n, folder / n) for n in names}

    caller = await li.caller()
    assert caller.may_read(key) and not caller.model_copy(update={"user": "wang"}).may_read(key)
    assert not (await gateway.runtime.collections.resolve(key)).paths


async def test_only_changes_are_sent_again_and_a_deleted_file_goes(gateway, li, folder):
    told: list[str] = []
    [key] = await send(li, folder)
    assert (await send(li, folder, told=told), told) == ([key], [])

    (folder / "rates.csv").write_text("city,rate\nParis,200\n")
    (folder / "scan.pdf").unlink()
    assert await send(li, folder, told=told) == [key]
    assert told == ["Sending notes to the network. New or changed files: 1."]
    documents = await documents_of(gateway, key)
    assert set(documents) == {"人事/leave.md", "rates.csv"} and "200" in documents["rates.csv"].text


async def test_limits_refuse_a_collection_and_skip_a_file(gateway, li, folder, monkeypatch):
    monkeypatch.setattr("reachnet.sources.sending.MAX_FILE_BYTES", 30)
    [key] = await send(li, folder)
    assert "too much to send" in (await documents_of(gateway, key))["rates.csv"].problem

    monkeypatch.setattr("reachnet_coordinator.gateway.receiving.MAX_SENT_BYTES", 10)
    with pytest.raises(UsageError, match="Narrow --docs"):
        await send(li, folder / "人事")
    monkeypatch.setattr("reachnet.sources.sending.MAX_SENT_FILES", 2)
    with pytest.raises(UsageError, match="over 2 documents"):
        await send(li, folder)


async def test_a_plain_token_names_no_url_or_foreign_collection_and_claims_no_trust(li, folder):
    for stated in ("http://127.0.0.1:1/page", "collection:payroll"):
        with pytest.raises(UsageError, match="may not read"):
            await send(li, stated)
    for trust, kept in (("high", "normal"), ("low", "low")):
        own = Collection(name="own", paths=[folder], trust=trust)
        [key] = await send(li, "collection:own", own=own)
        assert key.startswith(f"{kept}:")


async def test_a_damaged_upload_is_skipped_and_not_fatal(gateway, li):
    from reachnet.documents.reading import _OUTLINE_MARK

    file = SentFile(name="a.pdf", signature="1", content=_OUTLINE_MARK + b"{")
    sending = Sending(origin="0" * 16, label="x", files=[file])
    key = (await li.operate("POST", SENT_PATH, Received, sending)).id
    assert "cannot read" in (await documents_of(gateway, key))["a.pdf"].problem


async def test_an_agent_is_reached_through_the_coordinator_as_the_same_user(li, make_runtime):
    with pytest.raises(UsageError, match="No running agent has that name"):
        await li.local("echo")
    async with served(Scripted(make_runtime("echo"), _whose)):
        peer = await li.local("echo")
        task = await li.client.follow(peer, await send_request(li, peer, "Who?", [], [], ""))
    assert peer.url == f"{li.url}/relay/echo" and task.artifacts[0].parts[0].text == "li"


def test_an_address_is_never_given_this_homes_own_token(home, monkeypatch):
    operator_token(home)
    monkeypatch.setenv("REACH_URL", "http://127.0.0.1:1")
    with pytest.raises(ConfigurationError, match="set REACH_TOKEN"):
        stated_remote()
    monkeypatch.setenv("REACH_URL", "http://li:secret@127.0.0.1:1")
    with pytest.raises(ConfigurationError, match="REACH_URL must be like"):
        stated_remote()
