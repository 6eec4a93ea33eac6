"""The console of a real network: in Chromium, and as a browser without scripts."""

import asyncio
import json
import re
import signal
from dataclasses import dataclass

import httpx
import pytest
from playwright.async_api import async_playwright, expect

from tests.support.chromium import chromium_options, needs_chromium
from tests.support.command import HANDBOOK, TOKEN, Reach
from tests.support.console import Visitor, alert, parsed, texts
from tests.support.receivers import Mailbox, mail_server
from tests.support.registry import card, dead_address
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import copy_example, deliveries

pytestmark = [needs_chromium, needs_sandbox]

SETTINGS = """
[collections.hr]
paths = ["{handbook}/zh"]

[channels.mail]
kind = "email"
host = "127.0.0.1"
port = {port}
security = "none"
sender = "reach@example.com"
to = "team@example.com"
"""
MARKUP = "<img src=x onerror=alert(1)>"
POLICY = f"""Parking

Visitors park in the north garage for 12 yuan an hour. The gate shows {MARKUP} when it is full.
"""
PAGES = ["", "/goals", "/approvals", "/agents", "/agents/research", "/memory", "/audit"]
WATCH_POLICY = (
    "addEventListener('securitypolicyviolation', e => console.error(e.violatedDirective))"
)

expect.set_options(timeout=60_000)


@dataclass
class Network:
    reach: Reach
    box: Mailbox
    url: str

    def operate(self, path: str, token: str = TOKEN, **body) -> dict:
        headers, root = {"Authorization": f"Bearer {token}"}, self.url.removesuffix("/console")
        return httpx.post(root + path, json=body, headers=headers).raise_for_status().json()

    def link(self, user: str = "", *scopes: str, **terms) -> str:
        token = user and self.operate("/tokens", user=user, scopes=scopes, **terms)["token"]
        return self.operate("/sign-in-links", token or TOKEN)["url"]


@pytest.fixture(scope="module")
def network(tmp_path_factory, new_home):
    folder = tmp_path_factory.mktemp("console")
    reach = Reach(new_home(folder / "home"), folder)
    with mail_server() as box:
        (folder / "reach.toml").write_text(SETTINGS.format(handbook=HANDBOOK, port=box.port))
        with reach.up("--docs", HANDBOOK / "en"), reach.running("serve", copy_example(folder)):
            yield Network(reach, box, f"{reach.home.address('coordinator')}/console")


@pytest.fixture
async def page(network):
    """It fails its test on any violation of the policy, error, dialog or foreign request."""
    faults: list[str] = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(**chromium_options())
        page = await browser.new_page(viewport={"width": 1360, "height": 900})
        page.set_default_timeout(60_000)
        await page.add_init_script(WATCH_POLICY)
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("request", lambda to: to.url.startswith(network.url) or faults.append(to.url))
        yield page
        await browser.close()
    assert not faults


async def settled(visitor: Visitor, page: httpx.Response) -> httpx.Response:
    while refresh := parsed(page).xpath("//noscript/meta/@content"):
        await asyncio.sleep(0.2)
        page = await visitor.get(page.url.join(refresh[0].partition("url=")[2]))
    return page


async def test_a_goal_goes_from_its_files_to_a_citation_and_an_approved_delivery(network, page):
    await page.goto(network.link())
    await page.keyboard.type(f"Where do visitors park? {MARKUP}")
    file = {"name": "<b>parking.txt", "mimeType": "text/plain", "buffer": POLICY.encode("utf-16")}
    await page.get_by_label("Files").set_input_files(file)
    await page.get_by_label("HTML").check()
    await page.get_by_label("mail · E-mail").check()
    research = network.reach.process_of("research")
    research.send_signal(signal.SIGSTOP)
    try:
        await page.get_by_label("Goal", exact=True).press("Control+Enter")
        await expect(page.locator(".across .stage.working")).to_contain_text("Research")
        await expect(page.locator(".across .stage.pending")).to_have_count(4)
        await page.evaluate("window.isSamePage = true")
    finally:
        research.send_signal(signal.SIGCONT)

    await expect(page.locator(".across .stage.input_required")).to_contain_text("mail")
    assert await page.evaluate("window.isSamePage")
    await page.locator(".sheet .cite").first.press("Enter")
    source = page.locator(".margin li.current")
    await expect(source.locator("mark").first).to_contain_text("north garage")
    await expect(source).to_contain_text("<b>parking.txt")
    await expect(source).to_contain_text(MARKUP)
    await expect(page.locator("#standards li", has_text="quotes_exact")).to_contain_text("Passed")

    proposal = page.locator("[data-approval]")
    await expect(proposal.locator("dl")).to_contain_text("team@example.com")
    shown = await proposal.locator(".message").text_content()
    async with page.expect_download() as started:
        await proposal.get_by_role("link", name="report.html").click()
    attachment = (await (await started.value).path()).read_bytes()
    assert not network.box.messages
    await proposal.get_by_role("button", name="Approve").click()
    await expect(page.locator("#deliveries")).to_contain_text("Sent")

    [mail] = network.box.messages
    sentence = "Visitors park in the north garage for 12 yuan an hour."
    assert sentence in shown and sentence in mail.get_body(("plain",)).get_content()
    assert attachment in [each.get_payload(decode=True) for each in mail.iter_attachments()]
    await page.set_viewport_size({"width": 360, "height": 700})
    await page.locator(".sheet .cite").first.click()
    await expect(page.locator(".quote:popover-open mark").first).to_be_in_viewport()
    goal = page.url.removeprefix(network.url)
    for language in ("en", "zh"):
        await page.goto(f"{network.url}/language?to={language}")
        for address in (*PAGES, goal, goal.replace("goals", "audit")):
            assert (await page.goto(network.url + address)).ok
            assert await page.evaluate("document.documentElement.scrollWidth") == 360, address
            await expect(page.locator("main img")).to_have_count(0)


async def test_in_chinese_a_question_is_answered_and_an_action_rejected(network, page):
    await page.goto(network.link("王芳", "submit", "approve"))
    await page.get_by_role("link", name="中文").click()
    await page.get_by_label("目标", exact=True).fill("查询订单 ORD-2024-8899 并通知客户")
    await page.get_by_role("button", name="提交目标").click()

    await page.locator("#answer").fill("华东")
    await page.keyboard.press("Enter")
    await expect(page.locator("[data-approval] dl")).to_contain_text("ORD-2024-8899")
    await expect(page.locator("#waiting")).to_have_text("1")
    await page.get_by_role("button", name="拒绝").click()

    await expect(page.locator("#live")).to_have_attribute("data-state", "failed")
    assert not deliveries(network.reach.folder / "order-assistant/agent.toml")


async def test_without_scripts_a_report_is_read_followed_up_and_learned_from(network):
    async with Visitor() as visitor:
        home = await visitor.get(network.link("li", "submit", collections=["hr"]))
        assert texts(home, "//label[@class='choice']")[:2] == ["hr", "The web"]
        asked = {"goal": "年假有多少天？", "collections": "hr", "formats": "html"}
        sent, again = [await visitor.fill(home, "goals", **asked) for _ in range(2)]
        report = await settled(visitor, sent)
        file = await visitor.get(f"{report.url}/files/report.html")

        assert "mail" not in home.text and again.url == sent.url
        assert "25 天" in texts(report, "//mark")[0]
        assert "'unsafe" not in (policy := report.headers["content-security-policy"])
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert file.headers["content-disposition"].startswith("attachment")
        assert "sandbox" in file.headers["content-security-policy"] and "25 天" in file.text

        sequel = await settled(visitor, await visitor.fill(report, "follow", goal="再短一点"))
        assert report.url.path[-32:] in sequel.text and texts(sequel, "//mark")
        refused = await visitor.fill(report, "feedback", feedback="长" * 2001)
        assert "2,000" in alert(refused) and "长" * 2001 in refused.text
        await visitor.fill(report, "feedback", feedback="Always use bullet points")
        memory = await visitor.get(f"{network.url}/memory")
        [kept] = parsed(memory).xpath("//@data-memory")
        for action, state in [
            ("rejected", ["Rejected"]),
            ("approved", ["Approved"]),
            ("forget", []),
        ]:
            memory = await visitor.fill(memory, kept, action=action)
            assert texts(memory, "//*[@data-memory]//*[contains(@class, 'badge')]") == state
        trails = await visitor.get(f"{network.url}/audit")
        assert texts(trails, "//*[@class='clipped']") == ["再短一点", "年假有多少天？"]


async def test_only_who_approves_for_a_user_sees_and_decides_their_delivery(network):
    async with Visitor() as asker, Visitor() as boss, Visitor() as other:
        home = await asker.get(network.link())
        goal = await asker.fill(home, "goals", goal="Annual leave?", to="mail")
        await settled(asker, goal)
        listing = await boss.get(network.link("boss", "approve", approves_for=["operator"]))
        [approval] = parsed(listing).xpath("//@data-approval")
        file = listing.url.join(parsed(listing).xpath("//a[@download]/@href")[0])

        assert approval not in (await other.get(network.link("other", "approve"))).text
        assert (await other.get(file)).status_code == 404
        assert "leave.md" in (await boss.get(file)).text
        assert "will not run" in (await boss.fill(listing, approval, decision="rejected")).text
        assert "already rejected" in alert(await boss.fill(listing, approval, decision="approved"))

        goal = await settled(asker, await asker.get(goal.url))
        again = await settled(asker, await asker.fill(goal, "/send"))
        assert (again.url != goal.url, "Send this to mail?" in again.text) == (True, True)
        await asker.fill(again, "/cancel")


async def test_a_stale_answer_is_refused_and_a_goal_is_cancelled(network):
    async with Visitor() as visitor:
        home = await visitor.get(network.link("bo", "submit"))
        sent = await visitor.fill(
            home, "goals", goal="Check order ORD-2024-8899 and notify the customer"
        )
        asking = await settled(visitor, sent)
        waiting = await settled(visitor, await visitor.fill(asking, "answer", answer="east china"))
        stale = await visitor.fill(asking, "answer", answer="south china")
        canceled = await visitor.fill(waiting, "cancel")

    assert stale.status_code == 409 and "no longer open" in alert(stale)
    assert 'name="decision"' not in waiting.text
    assert parsed(canceled).xpath("//@data-state") == ["canceled"]
    assert parsed(canceled).xpath("//@data-stage") == parsed(waiting).xpath("//@data-stage") != []
    assert "Waiting since" in waiting.text and "Ended <time" in canceled.text


async def test_an_agent_is_registered_and_its_changed_card_reviewed(network):
    address = dead_address()

    def upload(description: str) -> dict:
        stated = json.dumps(card(address, "诗人 <i>", description=description), ensure_ascii=False)
        return {"card": ("card.json", stated.encode("utf-8-sig"))}

    async with Visitor() as owner, Visitor() as admin:
        listing = await owner.get(network.link("poets", "register"))
        assert "not" in alert(await owner.fill(listing, "agents", {"card": ("a.json", b"[1")}))
        await owner.fill(listing, "agents", upload("Writes verse."))
        held = await owner.fill(listing, "agents", upload(MARKUP))
        await admin.get(network.link())
        review = await admin.get(held.url)
        accepted = await admin.fill(review, "accept")
        removed = await owner.fill(held, "remove")
        nodes = await admin.get(f"{network.url}/agents/research")

    assert texts(review, "//h1") == ["诗人 <i>"] and "/accept" not in held.text
    assert MARKUP in texts(review, "//li[@class='text']")[0]
    assert MARKUP in texts(accepted, "//p") and "has changed" not in accepted.text
    assert "was removed" in removed.text and "诗人" not in removed.text
    assert "search_documents" in texts(nodes, "//td")


async def test_a_card_in_the_folder_is_read_again_from_its_file(network):
    address, file = dead_address(), network.reach.folder / "cards" / "bard.json"
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(card(address, "bard", description="Writes verse.")))
    network.operate("/agents:scan")

    async with Visitor() as admin:
        await admin.get(network.link())
        shown = await admin.get(f"{network.url}/agents/bard")
        file.write_text(json.dumps(card(address, "bard", description="Writes prose.")))
        changed = await admin.fill(shown, "refresh")
        file.write_text("[1")
        broken = await admin.fill(shown, "refresh")
        file.unlink()
        gone = await admin.fill(shown, "refresh")

    assert "Writes prose." in texts(changed, "//li[@class='text']")[0]
    assert "JSON" in alert(broken) and "was read again" not in broken.text
    assert "was removed" in gone.text and "bard" not in gone.text


def test_up_and_the_command_each_print_a_link_that_works_once(reach):
    assert "reach up" in reach("console").stderr
    process, told = reach.start("up", "--port", 0), ""
    try:
        while "Ctrl-C" not in told:
            told += process.stderr.readline() or pytest.fail(told)
        for link in (re.search(r"console +(\S+)", told)[1], reach("console", "--json").json["url"]):
            assert [httpx.get(link).status_code for _ in range(2)] == [303, 401]
    finally:
        process.send_signal(signal.SIGINT)
        reach.finish(process)
