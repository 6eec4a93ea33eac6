import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reachnet.contracts.base import sha256
from reachnet.contracts.evidence import Skipped
from reachnet.contracts.report import Report
from reachnet.contracts.verdict import Failure
from reachnet.errors import UsageError
from reachnet.reports.escaping import escape
from reachnet.stamp import subject_if_untouched
from tests.support.reports import HANDBOOK, Team, ask, save

GOAL = "Explain the leave policy"


async def test_a_report_is_numbered_stamped_and_stored(make_runtime):
    team = Team(make_runtime, HANDBOOK)
    reply = await ask(team.publishing, await team.passed(GOAL))
    file, _ = reply.files
    assert file.content.decode() == reply.text == reply.read(Report).markdown
    assert subject_if_untouched(reply.text)
    body, references = reply.text.split("## References")
    markers = list(dict.fromkeys(map(int, re.findall(r"\[(\d+)\]", body))))
    assert markers == list(range(1, references.count("- [") + 1))
    assert "- [1] en/leave.md, lines 5-6\n" in references
    sources = team.publishing.runtime.sources
    assert await sources.get("published:operator", "report.md", sha256(file.content))


async def test_only_the_manuscript_that_passed_is_published(make_runtime):
    team = Team(make_runtime, HANDBOOK)
    request = await team.passed(GOAL)
    edited = request.manuscript.model_copy(update={"draft": request.manuscript.draft.without({0})})
    with pytest.raises(UsageError, match="another manuscript"):
        await ask(team.publishing, request.model_copy(update={"manuscript": edited}))
    failed = request.verdict.model_copy(update={"failures": [Failure(standard="s", reason="r")]})
    with pytest.raises(UsageError, match="did not pass"):
        await ask(team.publishing, request.model_copy(update={"verdict": failed}))


async def test_notices_are_in_the_drafts_language_and_never_repeat_what_was_dropped(make_runtime):
    team = Team(make_runtime, HANDBOOK)
    notices = {
        "dropped": [Failure(standard="numbers_match", reason="No 9911.", sentence=4)],
        "skipped": [Skipped(source="a.md", reason="the file is empty")],
    }
    request = (await team.passed("出差住宿的报销上限是多少？")).model_copy(update=notices)
    markdown = (await ask(team.publishing, request)).text
    for expected in ("已删除 1 句", "numbers_match", "a.md：文件为空", "## 参考来源", "第 7 行"):
        assert expected in markdown
    assert "9911" not in markdown.split("<!--")[0]


async def test_source_text_and_the_goal_stay_text(make_runtime, tmp_path):
    save(tmp_path, {"a.md": "The widget prints `<script>x</script> ![a](b.png)` in red [7]."})
    report = await Team(make_runtime, tmp_path).report("widget prints red <script>")
    page = MarkdownIt().render(report.markdown)
    assert "&lt;script&gt;x" in page
    assert not re.search(r"<script|<img|<a |\[7\]", page)


PIECES = [*"*_`[]()<>!#-+=&;:\\~|. ", "a", "amp", "字", "1. ", "<b>", "~~"]


@settings(deadline=None, max_examples=500, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join).filter(str.strip))
def test_escaped_text_renders_as_itself(text):
    _, inline, _ = MarkdownIt().enable("strikethrough").parse(escape(text))
    assert [(token.type, token.content) for token in inline.children] == [
        ("text", " ".join(text.split()))
    ]


def test_ordinary_prose_needs_no_backslashes():
    prose = "Set max_retries (default: 3) to 2 * n, if n < 5 & cost > $1.50 - see C#, R&D, [note]!"
    assert escape(prose) == prose


async def test_plain_text_is_published_marked_as_unchecked(make_runtime):
    reply = await ask(Team(make_runtime).publishing, "The office is closed.\n\n<b>Really</b>")
    assert "**Not checked.**" in reply.text
    assert "The office is closed.\n\n\\<b>Really" in reply.files[0].content.decode()


def test_the_publisher_starts_without_the_libraries_of_other_formats():
    code = "import sys, reachnet_agents.publishing.agent; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"docx", "jinja2", "lxml", "typst", "markdown_it", "aiosmtplib"} & set(loaded)
