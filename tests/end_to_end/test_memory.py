"""Feedback and follow-ups, as several users of one network meet them."""

from uuid import uuid4

import httpx
import pytest

from reachnet.a2a.content import File
from reachnet.api.client import Client
from reachnet.home import COORDINATOR
from tests.support.command import TOKEN, Reach

BRIEFING = "Summarize the leave policy"


def http_as(reach, token):
    headers = {"Authorization": f"Bearer {token}", "A2A-Version": "1.0"}
    return httpx.Client(base_url=reach.home.address(COORDINATOR), headers=headers, timeout=90)


@pytest.fixture
def new_user(standing):
    def issue():
        with http_as(standing, TOKEN) as http:
            terms = {"user": uuid4().hex[:12], "scopes": ["submit"]}
            return http.post("/tokens", json=terms).raise_for_status().json()["token"]

    return issue


def say(http, text, context=""):
    parts = [{"text": text}]
    message = {"messageId": uuid4().hex, "role": "ROLE_USER", "parts": parts, "contextId": context}
    call = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}
    task = http.post("/", json=call).json()["result"]["task"]
    return next(part["data"] for part in task["artifacts"][0]["parts"] if "data" in part)


def length(result):
    return len(result["report"]["sentences"])


def files_holding(reach: Reach, word: bytes):
    return [p.name for p in reach.home.root.rglob("*") if p.is_file() and word in p.read_bytes()]


def test_feedback_changes_that_users_next_report_and_nobody_elses(standing, new_user):
    standing.environment["REACH_TOKEN"] = token = new_user()
    with http_as(standing, token) as ann, http_as(standing, new_user()) as bo:
        first = say(ann, BRIEFING)
        lesson = standing("goals", "feedback", first["id"], "shorter, and always as Word", "--json")
        memory = lesson.json["memory"]["id"]

        second, others = standing("run", BRIEFING, "--json").json, say(bo, BRIEFING)

        assert length(second) <= length(first) / 2
        assert (second["outputs"], second["memories"]) == (["out/report.docx"], [memory])
        assert (length(others), others["memories"]) == (length(first), [])
        shown = standing("memory", "show", memory).stdout
        assert all(fact in shown for fact in (BRIEFING, "report.md", "always as Word", "0.95"))
        tiers = [each["tier"] for each in standing("memory", "list", "--json").json]
        assert tiers == ["scene", "long_term", "scene"]
        flagged = standing("run", f"{BRIEFING} in detail", "--format", "html", "--json").json
        assert ([path[-5:] for path in flagged["outputs"]], flagged["memories"]) == ([".html"], [])
        refused = (
            bo.get(f"/memory/{memory}"),
            bo.delete(f"/memory/{memory}"),
            bo.post(f"/memory/{memory}/review", json={"status": "rejected"}),
            bo.post(f"/goals/{first['id']}/feedback", json={"text": "longer"}),
        )
        assert {reply.status_code for reply in refused} == {404}


def test_a_doubtful_rule_holds_only_while_it_is_approved(standing, new_user):
    with http_as(standing, new_user()) as ann:
        goal = say(ann, BRIEFING)["id"]
        lesson = ann.post(f"/goals/{goal}/feedback", json={"text": "maybe bullet points?"}).json()
        review = f"/memory/{lesson['memory']['id']}/review"

        def is_list():
            return say(ann, BRIEFING)["intent"]["constraints"]["as_list"]

        assert not is_list()
        ann.post(review, json={"status": "approved"})
        assert ann.post(review.replace("review", "derive")).json()["status"] == "approved"
        assert is_list()
        ann.post(review, json={"status": "rejected"})
        assert not is_list()


@pytest.mark.sqlite
def test_what_is_forgotten_is_in_no_file_though_it_was_applied(standing, new_user):
    with http_as(standing, new_user()) as ann:
        first = say(ann, BRIEFING)
        text = {"text": "Never mention Zanzibar or sick leave"}
        memory = ann.post(f"/goals/{first['id']}/feedback", json=text).json()["memory"]["id"]
        second = say(ann, BRIEFING)
        assert "sick leave" in first["report"]["markdown"].lower()
        assert "sick leave" not in second["report"]["markdown"].lower()
        assert {name[:9] for name in files_holding(standing, b"Zanzibar")} == {"memory.db"}

        ann.delete(f"/memory/{memory}").raise_for_status()

        assert files_holding(standing, b"Zanzibar") == []
        assert not any("workflows" in name for name in files_holding(standing, memory.encode()))
        assert length(say(ann, BRIEFING)) == length(first)


def test_follow_ups_build_on_the_users_own_goal_in_the_context(standing, new_user):
    with http_as(standing, new_user()) as ann, http_as(standing, new_user()) as bo:
        first = say(ann, BRIEFING, "talk")
        shorter = say(ann, "再短一点", "talk")
        chinese = say(ann, "now in Chinese", "talk")
        stranger = say(bo, "shorter", "talk")

    assert (shorter["follows"], shorter["goal"]) == (first["id"], "再短一点")
    assert length(chinese) <= (length(first) + 1) // 2 >= length(shorter)
    assert "参考" in chinese["report"]["markdown"]
    assert chinese["report"]["sentences"][0]["citations"][0]["source"].startswith("zh/")
    assert (stranger["follows"], stranger["intent"]["goal"]) == (None, "shorter")


async def test_a_follow_up_reads_the_same_attachment(standing, new_user):
    rules = b"# Badges\n\n## Staff\n\nEmployees get a blue badge.\n\n"
    rules += b"## Outside firms\n\nContractors get an orange badge.\n"
    url = standing.home.address(COORDINATOR)
    async with Client(url, new_user()) as ann, Client(url, new_user()) as bo:
        first = await ann.run("Which badge do employees get?", files=[File("badges.md", rules)])
        other = await ann.run("what about contractors?", follow=first.id)
        chinese = await ann.run("用中文", follow=other.id)
        unknown = await ann.run("and interns?", follow=first.id)
        stranger = await bo.run("shorter", follow=first.id)

    assert other.intent.goal == "Which badge do contractors get?"
    assert "orange" in other.report.sentences[0].text
    assert "orange" in chinese.report.sentences[0].text
    assert "引文未经翻译" in chinese.report.markdown
    assert not other.notices
    assert unknown.state == "no_evidence" or "does not speak of “interns”" in unknown.notices[0]
    assert (stranger.state, stranger.report) == ("failed", None)
