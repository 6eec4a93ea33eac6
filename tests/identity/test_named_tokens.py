import asyncio
import json
from datetime import UTC, datetime, timedelta

import pytest
from pydantic import ValidationError

from reachnet.a2a.content import Content
from reachnet.a2a.credentials import read_secret
from reachnet.errors import NodeError
from reachnet.home import Home
from reachnet.identity.authenticating import TRUST_SECONDS, Authenticator, Unauthenticated
from reachnet.identity.caller import Caller
from reachnet.identity.terms import TokenRequest
from reachnet.identity.tokens import (
    HASH_VARIABLE,
    caller_token,
    hash_token,
    new_named_token,
    server_environment,
)
from tests.support.serving import Scripted, bearing, served


async def caller_of(runtime, **terms) -> Caller:
    issued = await runtime.tokens.issue(TokenRequest(**{"user": "li"} | terms))
    return await Authenticator(runtime).caller(f"Bearer {issued.token}")


@pytest.mark.sqlite
async def test_only_a_tokens_hash_is_stored(runtime):
    issued = await runtime.tokens.issue(TokenRequest(user="li"))

    stored = b"".join(file.read_bytes() for file in runtime.home.folder("data").iterdir())
    assert hash_token(issued.token).encode() in stored
    assert issued.token[-48:].encode() not in stored


async def test_a_token_ends_at_its_expiry_even_while_it_is_remembered(runtime, monkeypatch):
    class Later(datetime):
        @classmethod
        def now(cls, tz=UTC):
            return datetime.now(tz) + timedelta(hours=2)

    issued = await runtime.tokens.issue(TokenRequest(user="li", expires_in=3600))
    authenticator = Authenticator(runtime)
    assert (await authenticator.caller(f"Bearer {issued.token}")).user == "li"

    monkeypatch.setattr("reachnet.identity.terms.datetime", Later)
    with pytest.raises(Unauthenticated, match="is expired"):
        await authenticator.caller(f"Bearer {issued.token}")


async def test_a_stream_tells_nothing_more_once_its_token_is_revoked(runtime):
    go_on = asyncio.Event()

    async def slow(_):
        await go_on.wait()
        return Content("the result")

    issued = await runtime.tokens.issue(TokenRequest(user="li"))
    body = {"message": {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "Go"}]}}
    async with (
        served(Scripted(runtime, slow)) as server,
        bearing(issued.token, server.url) as http,
        http.stream("POST", "/message:stream", json=body) as stream,
    ):
        lines = stream.aiter_lines()
        assert "task" in json.loads((await anext(lines)).removeprefix("data:"))
        await runtime.tokens.revoke(issued)
        await asyncio.sleep(TRUST_SECONDS + 0.01)
        go_on.set()

        assert not "".join([line async for line in lines])


@pytest.mark.sqlite
def test_a_named_token_never_becomes_the_operators(home, tmp_path, monkeypatch):
    for token in (new_named_token(home, "0" * 12), new_named_token(Home(tmp_path), "0" * 12)[:-9]):
        monkeypatch.setenv("REACH_TOKEN", token)

        environment = server_environment(home)

        assert caller_token(home) == token
        assert environment[HASH_VARIABLE] == hash_token((home.root / "token").read_text())
        assert token not in environment.values()


def test_only_another_homes_named_token_can_be_a_credential(home, tmp_path, monkeypatch):
    monkeypatch.setenv("OURS", new_named_token(home, "0" * 12))
    monkeypatch.setenv("THEIRS", theirs := new_named_token(Home(tmp_path), "0" * 12))

    assert read_secret("THEIRS") == theirs
    with pytest.raises(NodeError, match="own token"):
        read_secret("OURS")


async def test_a_token_reads_its_collections_and_nothing_of_another_users(make_runtime, tmp_path):
    tables = {name: {"paths": [str(tmp_path / name)]} for name in ("public", "hr")}
    runtime = make_runtime(collections=tables, docs=["collection:public"])
    wang = Caller(user="wang")
    private = [wang.attachments, wang.web_pages, wang.fetched_from("hr"), "published:wang"]
    asked = ["default", "public", "hr", "normal::0123", *private]

    async def readable(**terms):
        return list(filter((await caller_of(runtime, **terms)).may_read, asked))

    assert await readable() == ["default", "public"]
    assert await readable(collections=["hr"]) == ["hr"]
    assert await readable(collections=[]) == []
    assert await readable(user="operator", collections=[]) == []
    assert await readable(scopes=["admin"]) == asked[:4]


@pytest.mark.parametrize(
    ("terms", "users"),
    [
        ({"scopes": ["submit", "register"]}, []),
        ({"scopes": ["submit"], "user": "operator"}, []),
        ({"scopes": ["approve"]}, ["li"]),
        ({"scopes": ["approve"], "approves_for": ["王芳"]}, ["li", "王芳"]),
        ({"scopes": ["approve"], "approves_for": ["*"]}, ["li", "王芳", "operator"]),
        ({"scopes": ["admin"]}, ["li", "王芳", "operator"]),
    ],
)
async def test_whose_approvals_a_token_decides(runtime, terms, users):
    caller = await caller_of(runtime, **terms)

    assert list(filter(caller.may_decide_for, ["li", "王芳", "operator"])) == users


@pytest.mark.parametrize(
    "terms",
    [
        *({"user": user} for user in ("", "a/b", "web:li", "a b", "*", "li\n", "a／b", "x" * 65)),
        {"scopes": []},
        {"scopes": ["root"]},
        {"collection": ["hr"]},
        {"approves_for": ["wang"]},
        {"expires_in": 0},
        {"expires_in": float("inf")},
    ],
)
def test_unsound_terms_are_refused(terms):
    with pytest.raises(ValidationError):
        TokenRequest(**{"user": "li"} | terms)
