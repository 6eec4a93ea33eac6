"""A text researcher's reply counts only as far as a source that we read bears it out."""

import pytest

from reachnet.contracts.evidence import LeadFindings, LeadRequest
from reachnet_agents.research.agent import Research
from tests.support.endpoint import serve_fixture  # noqa: F401
from tests.support.reports import ask, save
from tests.support.web import page, web_table

REFUNDS = "Refunds are paid within **14 days**, unless the seal is broken."
SHIPPING = "Shipping costs 5 euros."
PARKING = "Visitors park behind the gate."
LEAVE = "员工每年享有 25 天带薪年假。"


@pytest.fixture
def docs(tmp_path):
    files = {"shop.md": f"Prices include tax. {REFUNDS} {SHIPPING}\n", "假期.md": f"{LEAVE}\n"}
    return [save(tmp_path / "docs", files | {"site.md": f"{PARKING}\n"})]


async def follow(runtime, lead: str, web: bool = False) -> LeadFindings:
    question = "年假有几天？" if "年假" in lead else "When are refunds paid?"
    request = LeadRequest(question=question, lead=lead, web=web)
    return (await ask(Research(runtime), request)).read(LeadFindings)


async def test_only_what_a_source_holds_is_kept_and_in_its_own_words(make_runtime, docs):
    leads = {
        'I found this: "refunds are paid within 14 days" (the policy).': [REFUNDS],
        "> “the seal is broken. Shipping costs 5 euros”": [REFUNDS, SHIPPING],
        f"- According to the shop, {SHIPPING}": [SHIPPING],
        "手册写道：「员工每年享有25天带薪年假」。": [LEAVE],
        '"Refunds are paid within 4 days"': [],
        '"Refunds are not paid within 14 days, unless the seal is broken."': [],
        "“员工每年享有 52 天带薪年假。”": [],
        '"Refunds"': [],
        f'"{PARKING}"': [],
    }
    runtime = make_runtime("research", docs=docs)

    found = {lead: [e.quote for e in (await follow(runtime, lead)).evidence] for lead in leads}

    assert found == leads


@pytest.mark.parametrize(("web", "allowed"), [(True, True), (False, True), (True, False)])
async def test_a_named_page_is_read_only_with_the_web_and_under_the_policy(
    make_runtime, docs, serve, web, allowed
):
    fact = "Marketplace refunds take 30 days."
    site, other = serve(page(fact)), serve()
    runtime = make_runtime(
        "research", docs=docs, web=web_table(allowed=(site if allowed else other,))
    )

    found = await follow(runtime, f'"{fact}" ({site.url}/terms).\n"Nothing is ever refunded."', web)

    is_read = web and allowed
    expected = [(fact, f"{site.url}/terms", "web:operator")] * is_read
    assert [(e.text, e.source, e.collection) for e in found.evidence] == expected
    assert (bool(site.received), found.confirmed, found.offered) == (is_read, is_read, 2)
