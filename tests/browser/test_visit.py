"""Steps in one real Chromium, which these tests share. A scripted server is the vision model."""

import io
from base64 import b64decode
from functools import partial

import pytest
import pytest_asyncio
from PIL import Image

from reachnet.browser.filling import moves_of
from reachnet.browser.settings import BrowserSettings
from reachnet.browser.steps import Step
from reachnet.browser.stopping import SignedOut, Stopped
from reachnet.browser.vision import Vision
from reachnet.browser.visit import Visit
from reachnet.browser.windows import Windows, opened
from reachnet.nodes.context import Call
from reachnet.outbound import OutboundPolicy
from tests.support.chromium import needs_chromium
from tests.support.legacy_site import LegacySite
from tests.support.model_server import ModelServer
from tests.support.tasks import new_context

pytestmark = [needs_chromium, pytest.mark.asyncio(loop_scope="module")]

FORM = "<form method=post action=/save><input name=note><button>Save</button></form>"
NO_WAIT = 0.01


@pytest.fixture(scope="module")
def site():
    with LegacySite() as site:
        site.pages["/save"] = "<p>Saved"
        yield site


@pytest.fixture(scope="module")
def outsider():
    with LegacySite() as outsider:
        yield outsider


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def first(site):
    async with opened(BrowserSettings(), OutboundPolicy([site.host]), sockets=True) as windows:
        yield windows


@pytest_asyncio.fixture(loop_scope="module")
async def windows(first, site):
    first.gate.blocked.clear()
    site.requests.clear()
    windows = await Windows.on(first.context.browser, first.gate, BrowserSettings(pages=3))
    yield windows
    await windows.context.close()


@pytest.fixture
def do(windows, site):
    async def run(*steps: dict, page: str = "", see=None, **given: str) -> Visit:
        if page:
            site.pages["/page"], steps = page, ({"open": "/page"}, *steps)
        visit = Visit(windows, see)
        await visit.run(moves_of([Step(**step) for step in steps], site.url, given, {}))
        return visit

    return run


async def stop_of(running) -> str:
    with pytest.raises(Stopped) as stop:
        await running
    return stop.value.said("en")


def changes(site) -> list[str]:
    return [each for each in site.requests if not each.startswith("GET")]


async def test_nothing_of_a_page_reaches_a_host_that_is_not_allowed(do, windows, site, outsider):
    away, script = outsider.url, {"Content-Type": "text/javascript"}
    reaching = f"fetch('{away}/worker'); new WebSocket('ws://{outsider.host}/worker-socket')"
    site.pages["/worker.js"] = 200, script, reaching
    site.pages["/away"] = 302, {"Location": f"{away}/redirected"}, ""
    page = f"""<link rel=prefetch href={away}/prefetch><img src={away}/image><img src=/away>
        <iframe src={away}/frame></iframe><script src={away}/script></script><script>
        fetch('{away}/fetch'); open('{away}/pop-up'); new Worker('/worker.js');
        new SharedWorker('/worker.js');
        ServiceWorkerContainer.prototype.register.call(navigator.serviceWorker, '/worker.js');
        new WebSocket('ws://{site.host}/allowed-socket').onclose = () =>
          new WebSocket('ws://{outsider.host}/socket').onclose = () => done.innerText = 'Done';
        </script><p id=done></p><a href=/away>Away</a>"""

    await do({"wait_for": "#done", "wait": 30}, page=page)
    assert "not an allowed host" in await stop_of(do({"click": "a"}))

    assert outsider.requests == []
    assert "GET /allowed-socket" in site.requests
    tried = ("image", "redirected", "frame", "script", "fetch", "pop-up", "worker")
    assert {f"GET {away}/{each}" for each in tried} <= windows.gate.blocked.keys()


async def test_files_are_neither_read_nor_kept(do, site, tmp_path):
    (file := tmp_path / "private.txt").write_text("private words")
    site.pages["/to-file"] = 302, {"Location": file.as_uri()}, ""
    site.pages["/export"] = 200, {"Content-Disposition": "attachment"}, "a,b"

    page = f"<p>Public<iframe src={file.as_uri()}></iframe>"
    assert (await do({"read": "body", "as": "all"}, page=page)).values == {"all": "Public"}
    assert "could not be opened" in await stop_of(do({"open": "/export"}))
    assert "not HTTP" in await stop_of(do({"open": "/to-file"}))


@pytest.mark.parametrize(
    "step",
    [
        {"click": "button"},
        {"press": "input", "key": "Enter"},
        {"click": "i"},
    ],
)
async def test_a_step_that_was_not_approved_cannot_submit(do, site, step):
    page = f"{FORM}<i onclick=\"fetch('/save', {{method: 'PUT'}})\">Go</i>"

    assert "nothing was sent" in await stop_of(do(step, page=page))
    assert changes(site) == []


async def test_an_approval_covers_its_own_step_and_no_other(do, windows, site):
    posting = "fetch('/early', {method: 'POST'})"
    site.pages["/post.js"] = 200, {"Content-Type": "text/javascript"}, posting
    page = f"""{FORM}<script>{posting}; navigator.sendBeacon('/early'); new SharedWorker('/post.js')
        </script><i onclick="setTimeout(() => fetch('/save', {{method: 'POST'}}), 600)">Go</i>"""

    visit = await do({"click": "i", "submit": True, "wait": 30}, page=page)

    assert [each.status for each in visit.submitted] == [200]
    assert f"POST {site.url}/early" in windows.gate.blocked
    assert "nothing was sent" in await stop_of(do({"click": "button"}))
    assert changes(site) == ["POST /save"]


async def test_a_dialog_is_accepted_only_by_a_step_that_expects_its_words(do, windows, site):
    page = FORM.replace("<form", "<form onsubmit=\"return confirm('Delete everything?')\"")
    click = {"click": "button", "submit": True}

    assert "dismissed" in await stop_of(do(click | {"confirm": "Save it"}, page=page))
    assert changes(site) == []
    await do(click | {"confirm": "Delete"})

    assert changes(site) == ["POST /save"]
    assert [each["accepted"] for each in windows.dialogs] == [False, True]


async def test_a_pop_up_is_followed_until_it_closes_and_a_flood_is_stopped(do, site):
    site.pages["/picker"] = "<u onclick=\"opener.chosen.value = '华东'; window.close()\">华东</u>"
    page = """<input id=chosen><b onclick="window.open('/picker')">Pick</b>
        <i onclick="for (const _ of '123') window.open('/picker')">Flood</i>"""

    visit = await do({"click": "b"}, {"click": "u"}, {"read": "input", "as": "it"}, page=page)

    assert visit.values == {"it": "华东"}
    assert "more than 3 windows" in await stop_of(do({"click": "i"}))


async def test_tables_and_faulty_steps(do):
    page = """<table><tr><th rowspan=2>Id<th colspan=2>Sum<tr><th>Net<th>Tax
        <tr><td>a"b\\ >> c<td rowspan=2>1<td>2<tr><td>B<td>3<tr hidden><td>X</table>
        <select><option>One</select>"""
    row = {"read": 'tr:has-text("{id}") td >> nth=2', "as": "tax"}

    visit = await do({"table": "table", "as": "rows"}, row, page=page, id='a"b\\ >> c')

    assert visit.values["tax"] == "2"
    assert visit.values["rows"][1:] == [{"Id": "B", "Sum Net": "1", "Sum Tax": "3"}]
    assert "5 elements match" in await stop_of(do({"click": "td"}))
    assert "not a valid selector" in await stop_of(do({"click": "td[["}))
    assert "It has: One" in await stop_of(do({"select": "select", "option": "Two"}))
    assert "selector #gone" in await stop_of(do({"click": "#gone", "wait": NO_WAIT}))
    assert "matches no table" in await stop_of(do({"table": "select", "as": "rows"}))


async def test_a_sign_in_page_or_an_error_page_is_not_read(do, site):
    site.pages["/broken"] = 500, {}, "Stack trace"

    with pytest.raises(SignedOut):
        await do({"read": "body", "as": "all"}, page="<iframe src=/orders></iframe>")
    assert "HTTP 500" in await stop_of(do({"open": "/broken"}))


async def test_a_secret_is_not_typed_on_another_host(windows, site, outsider):
    steps = [Step(**step) for step in site.login()["steps"]]
    moves = moves_of(steps, "", {}, {"ERP_USER": "clerk", "ERP_PASSWORD": "unsent"})
    signing_in = Visit(windows, None, "form").sign_in(moves, OutboundPolicy([outsider.host]))

    assert "only on its scope's own hosts" in await stop_of(signing_in)


async def test_vision_scales_hides_secrets_and_cannot_submit(do, windows, site, monkeypatch):
    box = "position:absolute;left:0;width:200px;height:40px;margin:0"
    site.pages["/inner"] = f"""<form method=post action=/save><input name=note style="{box};top:0">
        <button style="{box};top:100px">Save</button>"""
    page = f"""<p style="{box};top:0">It is hunter<b>2000</b></p>
        <input value=hunter2000 style="{box};top:50px"><div style=height:3000px></div>
        <iframe src=/inner style="position:absolute;left:640px;top:1000px"></iframe>"""
    unseen = {"found": False, "x": None, "y": None}
    # On a grid of 1000, after scrolling by 691 pixels.
    field, button, outside = {"x": 560, "y": 430}, {"x": 560, "y": 560}, {"x": 1000, "y": 5}
    with ModelServer([unseen, field, unseen, button, outside, unseen, button]) as model:
        model.install(monkeypatch)
        call = Call("1", new_context())
        see = partial(Vision(model.model, 1000).find, windows, secrets=["hunter2000"], call=call)
        fill = {"fill": "#old", "text": "late", "wait": NO_WAIT}
        click = {"click": "#old", "wait": NO_WAIT}

        visit = await do(fill, {"read": "[name=note]", "as": "note"}, page=page, see=see)
        assert "nothing was sent" in await stop_of(do(click, see=see))
        assert "no point within" in await stop_of(do(click, see=see))
        of_a_row = {"click": 'tr:has-text("{id}") button', "submit": True, "wait": NO_WAIT}
        assert "another record" in await stop_of(do(of_a_row, see=see, id="A-9"))

    assert visit.values == {"note": "late"}
    assert visit.sightings == [
        {"step": 2, "selector": "#old", "x": 716, "y": 330, "element": "note"}
    ]
    assert changes(site) == []
    assert call.usage.tokens == 7 * 120
    address = model.requests[0].body["messages"][-1]["content"][0]["image_url"]["url"]
    picture = Image.open(io.BytesIO(b64decode(address.partition(",")[2]))).convert("RGB")
    assert picture.size == (1280, 768)
    for top in (0, 50):
        assert picture.crop((2, top + 2, 198, top + 38)).getcolors() == [(7056, (255, 0, 255))]
