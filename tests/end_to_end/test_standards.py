"""A goal's own standards: from a file, from a data part, from its words and from a skill."""

import shutil

import pytest
from a2a.types import Part

from reachnet.a2a.tasks import result_of
from tests.support.command import TOKEN
from tests.support.reports import save
from tests.support.serving import bearing, saying, send, stock_client
from tests.support.skill_folders import needs_sandbox, write_skill

GOAL = "Explain the refund policy"
PAID, CHEQUE = "Refunds are paid within 14 days.", "Refunds by cheque cost 5 euros."
POLICY = f"# Refund policy\n\nDate: 2020-05-01\n\n## Refunds\n\n{PAID} {CHEQUE}\n"


def run(reach, standards, policy=POLICY, goal=GOAL):
    save(reach.folder, {"policy.md": policy, "standards.toml": standards})
    return reach("run", goal, "--docs", "policy.md", "--standards", "standards.toml", "--json")


@pytest.mark.parametrize(
    ("name", "keys"),
    [("independent_sources", "min_sources = 2"), ("fresh_sources", "max_age_days = 365")],
)
def test_a_standard_that_no_draft_can_meet_fails_the_goal_or_warns(standing, name, keys):
    failed = run(standing, f"[standards.{name}]\n{keys}\n")
    assert (failed.code, name in failed.json["reason"]) == (1, True)
    assert not (standing.folder / "out").exists()

    warned = run(standing, f"[standards.{name}]\n{keys}\nseverity = 'warning'\n").json
    assert {warning["standard"] for warning in warned["warnings"]} == {name}
    assert f"Warning, standards not met: {name}" in warned["report"]["markdown"].replace("\\", "")


def test_a_bad_file_is_refused_before_any_work(standing):
    finished = run(standing, "[standards.lenght]\nmax_words = 10\n")
    assert (finished.code, "Did you mean 'length'?" in finished.stderr) == (2, True)


def test_a_key_in_a_source_reaches_neither_the_report_nor_the_result(standing):
    key = "AKIA" + "Q7RX2LM9TB4WZ8KD"

    finished = run(standing, "", POLICY + f"\nThe refund service signs in with {key}.\n")

    assert PAID in finished.json["report"]["markdown"]
    assert "no_secrets" in [ruling["standard"] for ruling in finished.json["rulings"]]
    assert key not in finished.stdout + finished.stderr


async def test_a_data_part_sets_standards_as_a_file_does(standing):
    data, policy = Part(), Part(raw=POLICY.encode(), filename="policy.md")
    rules = {"forbidden_terms": {"terms": ["cheque"]}, "length": {"max_words": 50}}
    data.data.struct_value.update({"standards": {"standards": rules}})

    async with bearing(TOKEN) as http:
        client = await stock_client(http, standing.home.address("coordinator"))
        report = result_of(await send(client, saying(GOAL, policy, data))).text

    assert PAID in report
    assert "cheque" not in report


@needs_sandbox
def test_a_custom_check_is_a_skill_whose_objections_are_mended(standing):
    check = """
    found = [n for n, each in enumerate(arguments["sentences"]) if "euros" in each["text"]]
    give({"failures": [{"sentence": n, "reason": "It names a price."} for n in found]})
    """
    standards = "[standards.no_prices]\nskill = 'prices'\n"
    missing = run(standing, standards)
    skill = write_skill(standing.folder, check, "prices")
    shutil.copytree(skill, standing.home.root / "checks" / "prices")

    result = run(standing, standards).json

    assert "needs a skill named prices" in missing.json["reason"]
    assert [(r["standard"], r["decision"]) for r in result["rulings"]] == [("no_prices", "rework")]
    assert PAID in result["report"]["markdown"]
    assert "euros" not in result["report"]["markdown"]


@pytest.mark.parametrize(
    ("goal", "stale", "aside", "fresh"),
    [
        (
            "What is the meal allowance?",
            "The meal allowance is 150 yuan a day.",
            "The hotel allowance is 600 yuan a night. Meal receipts go to the finance desk.",
            "Staff get a meal allowance of 150 yuan a day.",
        ),
        (
            "餐费补贴是多少？",
            "餐费补贴为每天150元。",
            "住宿补贴为每晚600元。餐厅在二楼。",
            "员工的餐费补贴是每天150元。",
        ),
    ],
    ids=["english", "chinese"],
)
def test_only_another_answer_stands_in_for_a_stale_one(standing, goal, stale, aside, fresh):
    def run_with(newer):
        files = {"old.md": f"Date: 2020-05-01\n\n{stale}", "new.md": f"Date: 2026-05-01\n\n{newer}"}
        docs = save(standing.folder / "docs", files)
        return standing("run", goal, "--docs", docs, "--standards", "fresh.toml", "--json")

    save(standing.folder, {"fresh.toml": "[standards.fresh_sources]\nsince = '2026-01-01'\n"})

    failed = run_with(aside)
    assert (failed.code, "fresh_sources" in failed.json["reason"]) == (1, True)

    answered = run_with(f"{aside}\n\n{fresh}").json
    assert answered["report"]["sentences"][0]["text"] == fresh
