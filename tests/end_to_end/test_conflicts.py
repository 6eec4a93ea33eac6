"""Folders whose documents disagree, through `reach run` with the default standards."""

import json

import pytest

from reachnet.runtime import Runtime
from reachnet.settings import Settings
from tests.support.command import EXAMPLES, HANDBOOK
from tests.support.files import word
from tests.support.reports import save

LEAVE = "How many days of annual leave do employees get?"


def leave(days, opening=""):
    return f"# Leave policy\n\n{opening}\n\nEmployees get {days} days of annual leave.\n"


def docx(title, *paragraphs):
    return word(lambda d: [d.add_heading(title, 1), *map(d.add_paragraph, paragraphs)])


def run(reach, goal, files, *flags):
    return reach("run", goal, "--docs", save(reach.folder / "docs", files), *flags, "--json").json


def conflicts(result):
    rulings = [each for each in result["rulings"] if each["kind"] == "source_conflict"]
    return [(each["standard"], each["decision"]) for each in rulings]


def said(result):
    return [sentence["text"] for sentence in result["report"]["sentences"]]


@pytest.mark.parametrize(
    ("goal", "files", "ground", "winner", "loser"),
    [
        (
            LEAVE,
            {
                "a.md": "---\ndate: 2023-01-15\n---\n" + leave(27),
                "b.md": leave(30, "Date: 2025-03-01"),
            },
            "date",
            "30 days",
            "27 days",
        ),
        (
            "What is the meal allowance?",
            {
                "v1.txt": "Travel Policy v1\n\nDate: 2026-01-01\n\nThe meal allowance is $60.\n",
                "v2.docx": docx(
                    "Travel Policy v2",
                    "This policy supersedes Travel Policy v1.",
                    "The meal allowance is $75.",
                ),
            },
            "supersession",
            "$75",
            "$60",
        ),
        (
            "出差可以乘坐高铁一等座吗？",
            {
                "办法.md": "# 差旅管理办法（2022年版）\n\n员工出差可以乘坐高铁一等座。\n".encode(
                    "gbk"
                ),
                "通知.md": "# 通知\n\n员工出差不得乘坐高铁一等座。\n\n"
                "本通知自发布之日起执行，《差旅管理办法（2022年版）》同时废止。\n",
            },
            "supersession",
            "不得乘坐",
            "可以乘坐高铁一等座。",
        ),
        (
            "What is the hotel limit in Beijing?",
            {
                "rates-2024.csv": "City,Hotel limit (yuan)\nBeijing,700\nWuhan,400\n",
                "rates-2026.csv": "City;Hotel limit (yuan)\nBeijing;850\nWuhan;400\n",
            },
            "date",
            "850",
            "City: Beijing; Hotel limit (yuan): 700",
        ),
        (
            LEAVE,
            {
                "a.md": leave(27),
                "b.md": leave(30),
                "c.md": "# Benefits\n\nAll employees receive 30 days of annual leave each year.\n",
            },
            "corroboration",
            "30 days",
            "27 days",
        ),
        (
            "How long do customers have to request a refund?",
            {
                "en.md": "Date: 2024-02-03\n\n"
                "Customers can request a refund within 14 days of purchase.\n",
                "zh.md": "更新日期：2025年6月1日\n\n客户可在购买后30天内申请退款。\n",
            },
            "date",
            "30天",
            "14 days",
        ),
    ],
    ids=["date", "supersession", "chinese", "tables", "corroboration", "across languages"],
)
def test_the_report_leads_with_the_winner_and_discloses_the_loser(
    standing, goal, files, ground, winner, loser
):
    result = run(standing, goal, files)

    assert conflicts(result) == [(ground, "prefer")]
    assert winner in " ".join(said(result)[:2])
    assert not any(loser in sentence for sentence in said(result))
    assert loser in result["report"]["markdown"]
    assert not result["degraded"]


def test_trust_beats_a_later_date_and_a_claim_to_supersede(standing):
    wiki = leave(30, "Date: 2026-01-01\n\nThis page replaces policy.md.")
    collections = "[collections.official]\npaths = ['hr']\ntrust = 'high'\n"
    files = {"hr/policy.md": leave(27), "wiki/tips.md": wiki, "reach.toml": collections}
    save(standing.folder, files)

    result = standing("run", LEAVE, "--docs", "official", "--docs", "wiki", "--json").json

    assert conflicts(result) == [("trust", "prefer")]
    assert "27 days" in said(result)[0]


def test_a_copy_corroborates_nothing_and_both_sides_are_shown(standing):
    result = run(standing, LEAVE, {"a.md": leave(27), "b.md": leave(30), "c.md": leave(30, "Copy")})

    assert conflicts(result) == [("precedence", "unresolved")]
    assert {leave(days).splitlines()[-1] for days in (27, 30)} <= set(said(result))
    assert "**Unresolved conflict:**" in result["report"]["markdown"]


def test_a_goal_may_leave_the_date_out_of_the_precedence(standing):
    save(standing.folder, {"standards.toml": "precedence = ['trust']\n"})
    files = {"a.md": leave(27, "Date: 2023-01-15"), "b.md": leave(30, "Date: 2025-03-01")}

    result = run(standing, LEAVE, files, "--standards", "standards.toml")

    assert conflicts(result) == [("precedence", "unresolved")]


async def test_the_demos_ruling_is_in_the_result_the_report_and_the_audit_log(standing):
    documents = ("--docs", HANDBOOK / "en", "--docs", EXAMPLES / "notices")
    finished = await standing.aside("run", "How much is the meal allowance?", *documents, "--json")

    result, runtime = finished.json, Runtime("coordinator", standing.home, Settings())
    records = list(map(json.loads, await runtime.audit.read(result["id"])))
    runtime.close()
    assert conflicts(result) == [("supersession", "prefer")]
    assert said(result)[0] == "The meal allowance is 180 yuan a day."
    assert "Overruled: “The meal allowance is 150 yuan a day.”" in result["report"]["markdown"]
    assert "Ruling: prefer, by supersession." in finished.stderr
    assert [each["standard"] for each in records if each["event"] == "ruling"] == ["supersession"]


def test_a_briefing_follows_the_later_edition_and_a_replaced_source_is_named_as_such(standing):
    edition = (
        "# Travel Policy v{}\n\nEffective 1 March {}\n\n{}\n\n## Hotels\n\n{}\n\n## {}\n\n{}\n"
    )
    taxis, flights = (
        "Taxi fares are reimbursed after 9 pm.",
        "Flights are booked by the travel desk.",
    )
    limit, notice = (
        "The hotel limit is {} yuan a night.",
        "This policy supersedes Travel Policy v1.",
    )
    files = {
        "old.md": edition.format(1, 2024, "It binds all staff.", limit.format(500), "Taxis", taxis),
        "new.md": edition.format(2, 2026, notice, limit.format(650), "Flights", flights),
    }
    docs = save(standing.folder / "docs", files)
    save(standing.folder, {"goals": "Explain the travel policy\nAre taxi fares reimbursed?"})

    briefing, answer = standing("run", "--batch", "goals", "--docs", docs, "--json").lines

    assert said(briefing) == [notice, limit.format(650), flights]
    assert said(answer) == [taxis]
    assert "old.md is quoted, but new.md says that it replaces it." in answer["report"]["markdown"]


@pytest.mark.parametrize(
    ("goal", "text", "decided", "reason"),
    [
        (
            "What was the meal allowance in 2024?",
            "Effective {}\n\nThe meal allowance is {} yuan a day.\n",
            "Decided by period",
            "The other is dated 2025-03-01, after the time that the goal names.",
        ),
        (
            "2024年的餐费补贴是多少？",
            "生效日期：{}\n\n餐费补贴为每天{}元。\n",
            "按所问时间裁定",
            "后者的日期为 2025-03-01，晚于所问的时间。",
        ),
    ],
    ids=["english", "chinese"],
)
def test_a_question_about_a_past_year_gets_what_held_then(standing, goal, text, decided, reason):
    files = {"a.md": text.format("2023-01-15", 150), "b.md": text.format("2025-03-01", 180)}
    # Of a year that no document names, search itself leaves the later source out.
    docs = save(standing.folder / "docs", {**files, "c.md": "The office opened in 2024."})

    finished = standing("run", goal, "--docs", docs, "--format", "md,html", "--json")

    assert conflicts(finished.json) == [("period", "prefer")]
    assert "150" in said(finished.json)[0]
    assert decided in finished.json["report"]["markdown"]
    assert decided in (standing.folder / "out" / "report.html").read_text()
    assert reason in finished.stderr
