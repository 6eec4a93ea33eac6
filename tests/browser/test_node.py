"""Whole calls on the legacy site, each in its own Chromium. A scripted server is the model."""

import asyncio
import json

import psutil
import pytest

from reachnet.api.browsing import browser_node
from reachnet.api.local import LocalNodes
from reachnet.errors import NodeError, PermissionNeeded
from reachnet.identity.caller import Caller
from reachnet.nodes.context import Call
from tests.support.chromium import needs_chromium
from tests.support.legacy_site import PASSWORDS, REDESIGNED_BUTTON, LegacySite
from tests.support.model_server import ModelServer
from tests.support.skill_folders import call, load_one, write_skill
from tests.support.tasks import new_context
from tests.support.workers import taking

pytestmark = needs_chromium

VARIABLES = {
    "ERP_USER": "clerk",
    "ERP_PASSWORD": PASSWORDS["clerk"],
    "ALICE_USER": "alice",
    "ALICE_PASSWORD": PASSWORDS["alice"],
}
SEARCH = [
    {"open": "/"},
    {"click": "text=订单查询", "frame": "menu"},
    {"fill": "[name=customer]", "text": "{customer}"},
    {"select": "[name=region]", "option": "{region}"},
    {"press": "[name=customer]", "key": "Enter"},
]


@pytest.fixture
def site(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)
    before = set(psutil.Process().children(recursive=True))
    with LegacySite() as site:
        yield site
    assert set(psutil.Process().children(recursive=True)) <= before


def skill(site, home, folder, steps, **login):
    texts = {name: {"type": "string"} for name in ("customer", "region", "order")}
    write_skill(
        folder,
        execution={"url": site.url, "steps": steps},
        parameters=taking(**texts),
        security={"read_scope": ["erp"]},
    )
    scope = {"hosts": [site.host], "secrets": list(VARIABLES), "login": site.login(**login)}
    return load_one(folder, home, {"erp": scope})


def stored(home) -> bytes:
    return b"".join(file.read_bytes() for file in home.root.rglob("*") if file.is_file())


async def test_a_gbk_table_in_frames_is_read_behind_a_login(site, home, tmp_path):
    node = skill(site, home, tmp_path, [*SEARCH, {"table": "#orders", "as": "orders"}])

    assert not node.definition.dangerous
    assert await call(node, customer="张三", region="华北") == {
        "orders": [{"订单": "A-3", "客户": "张三"}],
        "login": "new",
        "dialogs": [{"kind": "alert", "text": "系统今晚维护", "accepted": False}],
        "url": f"{site.url}/",
    }


async def test_a_login_is_kept_for_its_own_user_until_it_expires(site, home, tmp_path, monkeypatch):
    steps = [{"open": "/profile"}, {"read": "p", "as": "text"}]
    accounts = {"alice": {"ERP_USER": "ALICE_USER", "ERP_PASSWORD": "ALICE_PASSWORD"}}

    async def profile(user: str = "operator") -> tuple[str, str]:
        node = skill(site, home, tmp_path, steps, accounts=accounts)  # As after a restart.
        result = await node.run({}, Call("1", new_context(Caller(user=user))))
        return result["login"], result["text"]

    assert await profile() == ("new", "clerk\n[redacted]")
    assert await profile() == ("kept", "clerk\n[redacted]")
    assert not any(session.encode() in stored(home) for session in site.sessions)
    with pytest.raises(NodeError, match="bob has no account for erp"):
        await profile("bob")
    site.sessions.clear()
    assert await profile() == ("expired, and renewed", "clerk\n[redacted]")

    monkeypatch.setenv("ALICE_PASSWORD", "out of date")
    with pytest.raises(PermissionNeeded, match=r"Check ALICE_PASSWORD.*密码 \[redacted\] 错误"):
        await profile("alice")
    assert site.sign_ins == ["clerk", "clerk", "alice"]


@pytest.mark.long
async def test_after_a_redesign_vision_finds_the_button_of_an_approved_call(
    site, home, tmp_path, monkeypatch
):
    site.is_redesigned = True
    site.pages["/desk"] = (
        '<frameset cols="200,*" border=0><frame src=/menu><frame src=/orders></frameset>'
    )
    steps = [
        {"open": f"{site.url}/desk"},
        {"click": 'a:text-is("{order}")'},
        {"fill": "[name=reason]", "text": "重复下单"},
        {"click": "#cancel", "submit": True, "confirm": "取消订单", "wait": 2},
        {"read": "#done", "as": "outcome"},
    ]
    (tmp_path / "reach.toml").write_text('[browser]\nvision_model = "anthropic:scripted"')
    x, y = REDESIGNED_BUTTON
    decisions = iter([False, True])
    with ModelServer([{"found": True, "x": x, "y": y}]) as model:
        model.install(monkeypatch)
        node = browser_node(
            "cancel",
            steps,
            description="Cancels an order.",
            hosts=[site.host],
            parameters=taking("order", order={"type": "string"}),
            login=site.login(),
            secrets=["ERP_USER", "ERP_PASSWORD"],
        )
        async with LocalNodes([node], approve=lambda _: next(decisions)) as nodes:
            with pytest.raises(NodeError, match="rejected"):
                await nodes.call("cancel", {"order": "A-2"})
            assert site.requests == []
            result = await nodes.call("cancel", {"order": "A-2"})

    assert site.cancelled == [{"order": "A-2", "reason": "重复下单"}]
    assert result["outcome"] == "订单 A-2 已取消"
    assert result["submitted"] == [{"request": f"POST {site.url}/cancel", "status": 200}]
    assert result["vision"] == [
        {"step": 4, "selector": "#cancel", "x": x, "y": y, "element": "撤销"}
    ]
    assert PASSWORDS["clerk"] not in json.dumps(model.requests[0].body)
    assert PASSWORDS["clerk"].encode() not in stored(home)


async def test_a_login_that_expires_on_submitting_is_reported_and_nothing_is_repeated(
    site, home, tmp_path
):
    site.pages["/form"] = "<form method=post action=/lapsed><button>Go</button></form>"
    site.pages["/lapsed"] = 302, {"Location": "/login"}, ""
    node = skill(site, home, tmp_path, [{"open": "/form"}, {"click": "button", "submit": True}])

    with pytest.raises(NodeError, match=r"login to erp has expired.*already submitted"):
        await call(node)
    assert site.requests.count("POST /lapsed") == 1


async def test_a_cancelled_call_on_a_page_that_hangs_leaves_no_process(site):
    site.pages["/hang"] = "<img src=/hung><script>onload = () => { for (;;); }</script>"
    steps = [{"open": f"{site.url}/hang"}, {"wait_for": "#never", "wait": 100}]
    running = asyncio.create_task(
        call(browser_node("x", steps, description="x", hosts=[site.host]))
    )
    while "GET /hung" not in site.requests and not running.done():  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    started = [each for each in psutil.Process().children(recursive=True) if "chrom" in each.name()]

    running.cancel()
    await asyncio.wait([running])

    assert started
    assert running.cancelled()
    _, left = await asyncio.to_thread(psutil.wait_procs, started, 0)
    assert not [each for each in left if each.status() != psutil.STATUS_ZOMBIE]


async def test_pages_past_the_size_limit_are_refused(site, tmp_path):
    site.pages["/large"] = "x" * 5_000
    (tmp_path / "reach.toml").write_text("[browser]\ntransfer_bytes = 4000")
    node = browser_node("x", [{"open": f"{site.url}/large"}], description="x", hosts=[site.host])

    with pytest.raises(NodeError, match=r"browser\.transfer_bytes"):
        await call(node)
