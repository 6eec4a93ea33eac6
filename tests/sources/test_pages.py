import socket
import threading

import pytest
from a2a.types import Part

from reachnet.a2a.content import Content
from reachnet.contracts.budget import Budget
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller, Grant
from reachnet_agents.qa.rereading import Rereading, rereading_node
from reachnet_agents.research.agent import Research
from tests.support.endpoint import Reply, serve_fixture  # noqa: F401
from tests.support.tasks import new_context
from tests.support.web import ANSWER, find, page, quoted, web_table

pytestmark = pytest.mark.usefixtures("quick_retries")

HTML = f"<html><body><nav>Home</nav><article><h1>Terms</h1><p>{ANSWER}</p></article></body></html>"


@pytest.fixture
def reading(make_runtime):
    def make(*urls: str, **web) -> Research:
        return Research(make_runtime("research", docs=urls, web=web_table(**web)))

    return make


def linked(*urls: str):
    return Content.from_parts([Part(url=url) for url in urls]).files


def on_behalf_of(user: str):
    grant = Grant(goal="g", collections=["default"], budget=Budget(tokens=9, usd=1, seconds=60))
    return new_context(Caller(user=user, grant=grant))


async def test_a_page_is_cited_by_its_url_and_read_again_for_each_goal(reading, serve):
    changed = "The warranty lasts 36 months from the day of delivery."
    site = serve(Reply(HTML.encode(), headers={"Content-Type": "text/html"}), page(changed))
    research = reading(f"{site.url}/terms")

    assert quoted(await find(research)) == [(f"{site.url}/terms", ANSWER)]
    assert quoted(await find(research)) == [(f"{site.url}/terms", changed)]


async def test_the_charset_that_the_server_states_is_used(reading, serve):
    text = "產品的保固期是二十四個月。"
    site = serve(Reply(text.encode("big5"), headers={"Content-Type": "text/plain; charset=Big5"}))

    assert quoted(await find(reading(site.url), question="產品的保固期")) == [(site.url, text)]


async def test_each_page_that_fails_is_skipped_with_its_cause(reading, serve):
    good, gone, large = serve(page()), serve(Reply(status=404)), serve(page("word " * 400))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hanging = f"http://127.0.0.1:{silent.getsockname()[1]}"
        urls = (gone.url, large.url, hanging, good.url)
        findings = await find(reading(*urls, page_bytes=1000, timeout_seconds=1))

    reasons = {each.source: each.reason for each in findings.skipped}
    assert quoted(findings) == [(good.url, ANSWER)]
    assert "HTTP 404" in reasons[gone.url]
    assert "1,000 bytes" in reasons[large.url]
    assert "over 1 s" in reasons[hanging]


async def test_a_named_page_is_tried_again_after_a_passing_fault(reading, serve):
    site = serve(Reply(status=503), page())

    assert quoted(await find(reading(site.url))) == [(site.url, ANSWER)]


async def test_pages_are_fetched_at_once(reading, serve):
    both_asked = threading.Barrier(2, timeout=10)

    class Waiting(list):
        def append(self, request):
            both_asked.wait()

    sites = [serve(page()), serve(page("Returns are free."))]
    for site in sites:
        site.received = Waiting()

    findings = await find(reading(*(site.url for site in sites)))

    assert findings.evidence
    assert not findings.skipped


async def test_credentials_reach_the_server_but_no_result_and_no_audit_record(reading, serve):
    site = serve(page())
    research, context = reading(f"http://li:hunter2@{site.host}/t?token=opensesame"), new_context()

    findings = await find(research, context)

    [request] = site.received
    assert request.headers["Authorization"] == "Basic bGk6aHVudGVyMg=="
    assert request.query == {"token": ["opensesame"]}
    assert quoted(findings) == [(f"{site.url}/t?token=REDACTED", ANSWER)]
    shown = findings.model_dump_json() + "".join(await research.runtime.audit.read(context.goal))
    assert "fetch_page" in shown
    assert "hunter2" not in shown
    assert "opensesame" not in shown


async def test_urls_that_differ_only_in_a_masked_part_are_both_read(reading, serve):
    site = serve(page(), page("The warranty covers parts and labour."))
    research = reading(f"{site.url}/?key=a", f"{site.url}/?key=b")

    assert ANSWER in (await find(research)).evidence[0].text
    site.replies[:] = [page(), page("Refunds take five days.")]
    assert (await find(research, question="How many days do refunds take?")).evidence


async def test_a_named_page_may_redirect_only_to_an_allowed_host(reading, serve):
    other = serve(page())
    site = serve(Reply(status=302, headers={"Location": other.url}))

    [skipped] = (await find(reading(site.url))).skipped
    assert "web.allowed_hosts" in skipped.reason
    assert not other.received
    assert quoted(await find(reading(site.url, allowed=(other,)))) == [(site.url, ANSWER)]


async def test_a_callers_url_is_not_private_unless_the_operator_allows_it(
    make_runtime, reading, serve
):
    site = serve(page())
    files = linked(site.url, "file:///notes.txt")

    refused = await find(Research(make_runtime("research")), files=files)
    reasons = {each.source: each.reason for each in refused.skipped}
    assert "private address" in reasons[site.url]
    assert reasons["file:///notes.txt"] == "not an http or https URL"
    assert not site.received
    assert quoted(await find(reading(allowed=(site,)), files=files)) == [(site.url, ANSWER)]


async def test_too_many_files_by_url_are_refused_before_any_is_fetched(reading, serve):
    site = serve(page())

    with pytest.raises(UsageError, match="Over 20 files"):
        await find(reading(allowed=(site,)), files=linked(*(f"{site.url}/{n}" for n in range(21))))
    assert not site.received


@pytest.mark.parametrize("by_url_part", [True, False])
async def test_qa_rereads_a_page_for_its_user_and_no_other(reading, serve, by_url_part):
    site = serve(page())
    research = reading(site.url, allowed=(site,))
    files = linked(site.url) if by_url_part else []
    rereading = Rereading(evidence=(await find(research, on_behalf_of("li"), files)).evidence)
    node, executor = rereading_node(research.runtime.sources), research.runtime.executor
    executor.grant([node])

    assert not (await executor.invoke(node, rereading, on_behalf_of("li"))).faults
    assert (await executor.invoke(node, rereading, on_behalf_of("wang"))).faults


def test_a_file_by_url_is_passed_on_as_one_and_stays_out_of_the_text():
    parts = [Part(text="Sum up"), Part(url="https://li:pw@a.test/t", filename="t.pdf")]

    content = Content.from_parts(parts)

    assert content.text == "Sum up"
    assert content.to_parts() == parts
    assert content.with_links_as_text() == Content("Sum up\nhttps://li:pw@a.test/t")
