import pytest

from reachnet.sources.links import Link
from reachnet.sources.pages import Pages
from reachnet_agents.research.agent import Research
from tests.support.chromium import needs_chromium
from tests.support.legacy_site import LegacySite
from tests.support.tasks import new_context
from tests.support.web import ANSWER, find, quoted

FILLER = "<p>" + "我们的产品在全国各地均有销售。" * 20
SHELL = f"""<style>.old {{ display: none }}</style><div id=app>Loading</div><script>
fetch('/track', {{method: 'POST'}}); new WebSocket(`ws://${{location.host}}/socket`);
fetch('/terms').then(reply => reply.text()).then(text => app.innerHTML =
  `<p class=old>The warranty lasts 6 months.<p>${{text}}{FILLER}`)</script>"""


@pytest.fixture
def site():
    with LegacySite() as site:
        site.pages |= {"/app": SHELL, "/terms": (200, {"Content-Type": "text/plain"}, ANSWER)}
        yield site


@needs_chromium
async def test_a_page_that_needs_scripts_is_cited_like_any_other_and_changes_nothing(
    make_runtime, site
):
    url, web = f"{site.url}/app", {"allowed_hosts": [], "timeout_seconds": 100}
    research = Research(make_runtime("research", docs=[url], web=web))

    assert quoted(await find(research)) == [(url, ANSWER)]
    assert set(site.requests) == {"GET /app", "GET /terms"}


@pytest.mark.parametrize(
    ("is_named", "settings", "problem"),
    [
        (False, {}, "web.scripts"),
        (True, {"scripts": "never"}, "web.scripts"),
        (False, {"scripts": "all"}, "apt-get install chromium"),
        (True, {}, "apt-get install chromium"),
    ],
)
async def test_a_shell_whose_scripts_are_not_run_says_why(
    make_runtime, site, is_named, settings, problem
):
    web = {"allowed_hosts": [site.host], **settings}
    pages = Pages(make_runtime(web=web, browser={"executable": "no-such-chromium"}))

    page = await pages.read(Link.to(f"{site.url}/app"), new_context(), named_by_operator=is_named)

    assert problem in page.problem
    assert site.requests == ["GET /app"]
