import io
from dataclasses import replace

import docx
import pytest

from reachnet.a2a.content import Content
from reachnet.contracts.base import sha256
from reachnet.contracts.rechecking import RecheckRequest, RecheckResult
from reachnet.errors import UsageError
from reachnet_agents.publishing.agent import Publishing
from tests.support.endpoint import Reply, serve_fixture  # noqa: F401
from tests.support.pages import FORMATS, GUIDE, evidence_in, request_of
from tests.support.reports import ask, save
from tests.support.web import ANSWER, page

LEAVE = "# 休假\n\n年假为25天。病假为10天。\n"


class Desk:
    def __init__(self, agent, docs):
        self.agent, self.docs = agent, docs

    async def publish(self, formats=("md",), documents=None, collection="default"):
        documents = documents or {"guide.md": GUIDE, "hr/leave.md": LEAVE}
        save(self.docs, documents)
        request = request_of(evidence_in(documents, collection), formats=list(formats))
        return (await ask(self.agent, request)).files

    async def recheck(self, *files, collections=()):
        request = RecheckRequest(report=files[0].name, collections=list(collections))
        return (await ask(self.agent, Content.of(request, files=files))).read(RecheckResult).recheck


@pytest.fixture
def desk(make_runtime, tmp_path):
    return Desk(Publishing(make_runtime("publishing", docs=[tmp_path])), tmp_path)


def states(recheck):
    return {each.source: each.state for each in recheck.sources}


def fallen(recheck):
    return [each for each in recheck.sentences if each.verdict != "supported"]


async def test_an_untouched_report_passes_in_every_format_even_without_its_manifest(desk):
    *reports, manifest = await desk.publish(FORMATS, {"guide.md": GUIDE})

    for report in reports:
        for recheck in (await desk.recheck(report, manifest), await desk.recheck(report)):
            assert (recheck.passed, recheck.report.edited, recheck.notices) == (True, False, [])
            assert states(recheck) == {"guide.md": "unchanged"}


async def test_a_changed_source_that_still_holds_its_quotes_is_named_and_passes(desk):
    files = await desk.publish()
    rewrapped = GUIDE.replace("cost 150", "cost\n150").replace("## Rates", "New.\n\n## Prices")
    save(desk.docs, {"guide.md": rewrapped, "hr/leave.md": LEAVE + "\n产假另计。"})

    recheck = await desk.recheck(*files)

    assert recheck.passed
    assert set(states(recheck).values()) == {"changed"}
    assert recheck.sentences[0].locator == "lines 7-8"


@pytest.mark.parametrize(
    ("old", "new", "now"),
    [
        ("150", "180", "Meals cost 180 yuan a day."),
        ("Meals cost", "Until May: Meals cost", "Until May: Meals cost 150 yuan a day."),
        ("| 400 |", "| 4000 |", "Chengdu | 4000"),
        ("Meals cost 150 yuan a day.", "", ""),
        ("a day", "a week", "Meals cost 150 yuan a week."),
    ],
)
async def test_a_quote_that_fell_is_named_with_what_the_source_says_now(desk, old, new, now):
    files = await desk.publish()
    save(desk.docs, {"guide.md": GUIDE.replace(old, new)})

    recheck = await desk.recheck(*files)

    assert not recheck.passed
    assert [each.quote for each in fallen(recheck)] == [now]


async def test_quotes_that_swapped_headings_do_not_stand(desk):
    plans = "# Basic\n\nIt costs {} euros.\n\n# Premium\n\nIt costs {} euros.\n"
    files = await desk.publish(documents={"plans.md": plans.format(5, 9)})
    save(desk.docs, {"plans.md": plans.format(9, 5)})

    assert len(fallen(await desk.recheck(*files))) == 2


async def test_a_deleted_source_is_gone_and_one_in_another_folder_has_moved(desk):
    files = await desk.publish()
    (desk.docs / "guide.md").unlink()
    (desk.docs / "hr").rename(desk.docs / "people")

    recheck = await desk.recheck(*files)

    assert states(recheck) == {"guide.md": "gone", "hr/leave.md": "moved"}
    assert {each.source for each in fallen(recheck)} == {"guide.md"}


async def test_an_attached_source_is_unreadable_until_its_folder_is_named(desk):
    files = await desk.publish(documents={"a.md": LEAVE}, collection="attached:operator")

    assert states(await desk.recheck(*files)) == {"a.md": "unreadable"}
    assert (await desk.recheck(*files, collections=["default"])).passed


async def test_an_edit_is_found_in_the_report_and_other_line_ends_are_none(desk):
    markdown, hypertext, word, manifest = await desk.publish(["md", "html", "docx"])
    document = docx.Document(io.BytesIO(word.content))
    [run] = [run for each in document.paragraphs for run in each.runs if "150" in run.text]
    run.text = run.text.replace("150", "950")
    document.save(saved := io.BytesIO())
    edited = [
        replace(e, content=e.content.replace(b" 150 ", b" 950 ", 1)) for e in (markdown, hypertext)
    ]

    for file in (*edited, replace(word, content=saved.getvalue())):
        recheck = await desk.recheck(file, manifest)
        assert (recheck.passed, recheck.report.edited) == (False, True)
        assert recheck.report.missing == ["Meals cost 150 yuan a day."]
        assert recheck.report.unchecked == ["Meals cost 950 yuan a day."]
    for file in (markdown, hypertext):
        windows = file.content.decode().replace("\n", "\r\n").encode("utf-16")
        assert (await desk.recheck(replace(file, content=windows))).passed


async def test_a_manifest_that_was_made_to_fit_an_edit_is_overruled_by_the_record(desk):
    report, manifest = await desk.publish()
    edited = report.content.replace(b" 150 ", b" 950 ")
    forged = manifest.content.replace(sha256(report.content).encode(), sha256(edited).encode())

    recheck = await desk.recheck(replace(report, content=edited), replace(manifest, content=forged))

    assert recheck.report.edited
    assert "not this network's record" in recheck.notices[0]


async def test_a_damaged_manifest_is_named(desk):
    report, manifest = await desk.publish()
    damaged = manifest.content.replace(b'"quotes":[0]', b'"quotes":[99]')

    with pytest.raises(UsageError, match=r"report\.manifest\.json is not a report's manifest"):
        await desk.recheck(report, replace(manifest, content=damaged))


@pytest.mark.parametrize(
    ("reply", "state"),
    [(page(), "unchanged"), (page("New."), "changed"), (Reply(status=404), "gone")],
)
async def test_a_page_is_fetched_again_only_where_the_policy_allows(
    make_runtime, tmp_path, serve, reply, state
):
    site = serve(reply)
    desk = Desk(Publishing(make_runtime("publishing")), tmp_path)
    request = request_of(evidence_in({f"{site.url}/terms": ANSWER}, "web:operator"))
    files = (await ask(desk.agent, request)).files

    assert [each.state for each in (await desk.recheck(*files)).sources] == ["unreadable"]
    assert site.received == []
    desk.agent = Publishing(make_runtime("allowed", web={"allowed_hosts": [site.host]}))
    assert [each.state for each in (await desk.recheck(*files)).sources] == [state]
