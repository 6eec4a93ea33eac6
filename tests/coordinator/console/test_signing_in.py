"""Links, sign-ins and forms, against the console of a coordinator that has no other route."""

import re
import time

import httpx
import pytest
from a2a.types import Task, TaskState
from sqlalchemy import select
from starlette.applications import Starlette

from reachnet.a2a.content import Content
from reachnet.a2a.serving.gate import Gate
from reachnet.a2a.serving.store import StoredTask, TaskStore
from reachnet.errors import UsageError
from reachnet.identity import signins
from reachnet.identity.caller import Caller
from reachnet.identity.terms import TokenRequest
from reachnet.identity.tokens import hash_token, operator_token, share_operator_hash
from reachnet.store.tables import table_of
from reachnet_coordinator.console.door import console_routes
from tests.support.console import Visitor, alert, parsed, texts
from tests.support.registry import Office

URL = "http://reach.test"


@pytest.fixture(autouse=True)
def _no_trust(monkeypatch):
    monkeypatch.setattr("reachnet.identity.authenticating.TRUST_SECONDS", 0)


class Replica:
    def __init__(self, runtime, prefix: str = "") -> None:
        share_operator_hash(runtime.home, is_temporary=False)  # As a launcher does.
        office = Office(runtime)
        routes = console_routes(runtime, office.registry, office.dispatcher, office.client)
        self.runtime, self._gate, self._prefix = (
            runtime,
            Gate(Starlette(routes=routes), runtime),
            prefix,
        )

    async def __call__(self, scope, receive, send) -> None:
        """As a proxy does, it strips its prefix."""
        assert scope["path"].startswith(self._prefix)
        cut = len(self._prefix)
        scope |= {"path": scope["path"][cut:], "raw_path": scope["raw_path"][cut:]}
        await self._gate(scope | ({"scheme": "http"} if cut else {}), receive, send)

    def visitor(self, **options) -> Visitor:
        return Visitor(transport=httpx.ASGITransport(self), base_url=URL, **options)

    async def link(self, token: str = "", url: str = URL) -> str:
        held = hash_token(token or operator_token(self.runtime.home))
        return (await signins.SignIns(self.runtime.database).link(held, url)).url


@pytest.fixture
def replica(make_runtime) -> Replica:
    return Replica(make_runtime("coordinator"))


def user_of(page: httpx.Response) -> str:
    return "".join(texts(page, "//p[@class='user']"))


async def test_a_link_signs_in_once_and_is_stored_only_as_a_hash(replica):
    link, first, second = await replica.link(), replica.visitor(), replica.visitor()
    query = select(table_of(signins.SignInRow))
    stored = await replica.runtime.database.run(lambda db: db.execute(query).all())

    page, refused = await first.get(link), await second.get(link)

    assert (user_of(page), page.url.query) == ("operator", b"")
    assert refused.status_code == 401 and "has been used" in alert(refused)
    assert user_of(await first.get(link)) == "operator"
    assert "HttpOnly" in (cookie := page.history[0].headers["set-cookie"]) and "=lax" in cookie
    stored += await replica.runtime.database.run(lambda db: db.execute(query).all())
    assert len(stored) == 2
    assert not any(secret in str(stored) for secret in (link[-48:], *first.cookies.values()))


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "cross-site"}, {"Sec-Purpose": "prefetch"}])
async def test_a_link_that_nobody_typed_waits_for_a_button(replica, headers):
    link, visitor = await replica.link(), replica.visitor()

    await visitor.head(link)
    page = await visitor.get(link, headers=headers)

    assert not user_of(page) and not user_of(await visitor.get("/console"))
    assert user_of(await visitor.fill(page, "sign-in")) == "operator"


async def test_links_and_sign_ins_expire(replica, monkeypatch):
    visitor, unused, now = replica.visitor(), await replica.link(), time.time()
    await visitor.get(await replica.link())
    cookies = dict(visitor.cookies)

    monkeypatch.setattr(time, "time", lambda: now + signins.LINK_SECONDS + 60)
    assert not user_of(await replica.visitor().get(unused))
    assert user_of(await replica.visitor(cookies=cookies).get("/console"))
    monkeypatch.setattr(time, "time", lambda: now + signins.SESSION_SECONDS + 60)
    assert not user_of(await replica.visitor(cookies=cookies).get("/console"))


async def test_a_link_is_no_cookie_and_a_cookie_no_link(replica):
    visitor = replica.visitor()
    await visitor.get(await replica.link())
    [(name, secret)] = visitor.cookies.items()

    assert not user_of(await replica.visitor().get(f"/console/sign-in?code={secret}"))
    code = (await replica.link())[-48:]
    assert not user_of(await replica.visitor(cookies={name: code}).get("/console"))


async def test_another_replica_takes_the_link_the_form_and_the_sign_out(replica, make_runtime):
    other, here = Replica(make_runtime("coordinator")), replica.visitor()
    page = await here.get(await other.link())
    cookies = dict(here.cookies)

    assert user_of(await other.visitor(cookies=cookies).get("/console/goals")) == "operator"
    await other.visitor(cookies=cookies).fill(page, "sign-out")
    assert not user_of(await here.get("/console"))


async def test_behind_a_proxy_every_address_and_the_cookie_keep_its_path(make_runtime):
    public = "https://example.com/agents/coordinator"
    runtime = make_runtime("coordinator", server={"public_url": public})
    replica = Replica(runtime, "/agents/coordinator")
    visitor = replica.visitor()
    await visitor.get(await replica.link(url=public))

    [cookie] = visitor.cookies.jar
    assert cookie.secure and cookie.path == "/agents/coordinator/console"
    for address in ("", "/", "/goals", "/goals/nothing"):
        page = await visitor.get(f"{public}/console{address}")
        links = [str(page.url.join(link)) for _, _, link, _ in parsed(page).iterlinks()]
        assert user_of(page) and links and all(f"{public}/console" in each for each in links)


async def test_over_tls_the_cookie_is_secure(replica):
    visitor = replica.visitor()
    await visitor.get(await replica.link(url="https://reach.test"))
    assert [cookie.secure for cookie in visitor.cookies.jar] == [True]


async def test_a_named_token_sees_what_it_may_until_it_is_revoked(replica):
    issued = await replica.runtime.tokens.issue(TokenRequest(user="王芳"))
    visitor = replica.visitor()
    form = await visitor.get("/console/goals?state=failed")

    wrong = await visitor.fill(form, "sign-in", token=issued.token[:-1])
    page = await visitor.fill(wrong, "sign-in", token=f" {issued.token}\r\n")

    assert "token is wrong" in alert(wrong) and issued.token[-20:-1] not in wrong.text
    assert (user_of(page), page.url) == ("王芳", f"{URL}/console/goals?state=failed")
    assert "Approvals" not in texts(page, "//nav/a")
    assert (await visitor.get("/console/approvals")).status_code == 403
    unused = await replica.link(issued.token)
    await replica.runtime.tokens.revoke(issued)
    assert not user_of(await visitor.get("/console"))
    assert not user_of(await replica.visitor().get(unused))


async def test_a_new_operator_token_ends_the_operators_sign_ins(replica, make_runtime, monkeypatch):
    visitor = replica.visitor()
    assert user_of(await visitor.get(await replica.link()))
    monkeypatch.setenv("REACH_TOKEN", "another")
    restarted = Replica(make_runtime("coordinator"))
    assert not user_of(await restarted.visitor(cookies=dict(visitor.cookies)).get("/console"))


async def test_pages_count_against_their_tokens_limit(replica):
    issued = await replica.runtime.tokens.issue(TokenRequest(user="li", requests_per_minute=1))
    visitor = replica.visitor()
    assert (await visitor.get(await replica.link(issued.token))).status_code == 200
    refused = await visitor.get("/console")
    assert refused.status_code == 429 and int(refused.headers["Retry-After"]) > 0


async def test_a_form_needs_its_own_sign_ins_token_and_site(replica):
    visitor, other = replica.visitor(), replica.visitor()
    pages = [await each.get(await replica.link()) for each in (visitor, other)]
    own, foreign = (parsed(page).xpath("//input[@name='csrf']/@value")[0] for page in pages)
    bearer = {"Authorization": f"Bearer {operator_token(replica.runtime.home)}", "Origin": URL}

    for token, headers in [
        ("", {}),
        (foreign, {}),
        ("表单", {}),
        (own, {"Sec-Fetch-Site": "same-site"}),
        (own, {"Sec-Fetch-Site": "cross-site"}),
        ("", bearer),
    ]:
        reply = await visitor.post("/console/sign-out", data={"csrf": token}, headers=headers)
        assert (reply.status_code, user_of(reply)) == (403, "operator")
    assert not user_of(await visitor.post("/console/sign-out", data={"csrf": own}))


@pytest.mark.parametrize(
    "back", ["//example.com", "https://example.com", "../tasks", "a/../../x", "a/%2e%2e/%2E%2E/x"]
)
async def test_a_way_back_never_leaves_the_console(replica, back):
    reply = await replica.visitor().get(
        "/console/language", params={"to": "zh", "back": back}, follow_redirects=False
    )
    assert reply.headers["location"] == "./"


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh-CN"),
        ("fr, en;q=0.5, zh;q=0.2", "en"),
        ("", "en"),
        ("zh;q=0", "en"),
    ],
)
async def test_the_language_is_the_browsers_until_one_is_chosen(replica, accepted, language):
    visitor, headers = replica.visitor(), {"Accept-Language": accepted}
    page = await visitor.get("/console", headers=headers)
    switch = parsed(page).xpath("//a[@lang]/@href")[0]

    assert parsed(page).get("lang") == language
    assert parsed(await visitor.get(page.url.join(switch), headers=headers)).get("lang") != language


async def test_a_form_that_is_too_large_or_broken_is_refused_with_the_cause(make_runtime):
    replica = Replica(make_runtime("coordinator", limits={"body_bytes": 2**19}))
    visitor = replica.visitor()
    home = await visitor.get(await replica.link())

    large = await visitor.fill(home, "goals", [("files", ("a.md", b"x" * 2**19))], goal="Why?")
    twice = await visitor.fill(home, "goals", [("files", ("a.md", b"x"))] * 2, goal="<b>Why?")
    kind = {"Content-Type": "multipart/form-data; boundary=x"}
    broken = await visitor.post("/console/goals", content=b"no part", headers=kind)

    assert large.status_code == 413 and "0.5 MB" in alert(large)
    assert "named a.md" in alert(twice) and texts(twice, "//textarea") == ["<b>Why?"]
    assert broken.status_code == 400


async def test_a_refusal_from_elsewhere_is_told_in_the_pages_language(replica, monkeypatch):
    async def refuse(*_):
        raise UsageError("No collection has that id. Name one that your token may read.")

    monkeypatch.setattr("reachnet_coordinator.console.pages.submitting.send_goal", refuse)
    visitor = replica.visitor()
    visitor.headers["Accept-Language"] = "zh"
    home = await visitor.get(await replica.link())

    page = await visitor.fill(home, "goals", goal="年假有几天？")

    assert alert(page) == "找不到该文档集。请指定你的令牌有权读取的文档集。"


async def test_history_is_paged_filtered_and_one_users(replica):
    store, visitor = TaskStore(replica.runtime.database), replica.visitor()
    for number in range(31):
        task = Task(id=f"{number:032}", history=[{"parts": Content(f"goal {number}").to_parts()}])
        task.status.state = TaskState.TASK_STATE_CANCELED if number else TaskState.TASK_STATE_FAILED
        task.status.timestamp.FromSeconds(10**9 + number)
        await store.save(StoredTask(task, Caller(user="li" if number == 30 else "operator")))
    await visitor.get(await replica.link())

    def goals(page):
        return [int(number) for number in re.findall(r">goal (\d+)<", page.text)]

    first = await visitor.get("/console/goals")
    second = await visitor.get(first.url.join(parsed(first).xpath("//a[@rel='next']/@href")[0]))

    assert (goals(first), goals(second)) == ([*range(29, 4, -1)], [4, 3, 2, 1, 0])
    assert goals(await visitor.get("/console/goals?state=failed")) == [0]
    assert (await visitor.get("/console/goals?after=%00x")).status_code in (400, 404)
