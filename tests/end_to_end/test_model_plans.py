"""The coordinator with a chat model: the model proposes the plan, and code decides."""

from collections.abc import Iterator

import pytest

from reachnet.home import Home
from tests.support.command import HANDBOOK, Reach
from tests.support.model_server import ModelServer, Refusal

LEAVE = "How many days of annual leave do employees get?"
HOTEL = "What is the limit for a hotel night?"


def research(id, instruction, needs=()):
    return {"id": id, "agent": "research", "instruction": instruction, "needs": list(needs)}


def play(request):
    if "sentences" in request.schema["properties"]:
        quotes = [(name, text) for name, text in request.blocks.items() if name[1:].isdigit()]
        return {"sentences": [{"evidence": [name], "text": text} for name, text in quotes]}
    goal = request.blocks["goal"]
    if "garbled" in goal:
        return "{not json"
    if "locked out" in goal:
        return Refusal(401)
    if "circular" in goal and "guidance" not in request.blocks:
        return {"subtasks": [research("a", LEAVE, "b"), research("b", HOTEL, "a")]}
    if "side by side" in goal:
        return {"subtasks": [research("plan", LEAVE), research("compare", HOTEL)]}
    return {"subtasks": [research("a", LEAVE), research("b", HOTEL)]}


@pytest.fixture(scope="module")
def planning(tmp_path_factory) -> Iterator[tuple[Reach, ModelServer]]:
    folder = tmp_path_factory.mktemp("planning")
    reach = Reach(Home(folder / "home"), folder)
    (folder / "reach.toml").write_text("[limits]\nmax_iterations = 2\n")
    with ModelServer(play) as model:
        reach.environment |= model.environment
        with reach.up("--docs", HANDBOOK / "en"):
            yield reach, model


@pytest.mark.long
def test_a_models_questions_are_researched_together_and_still_checked(planning):
    reach, _ = planning

    result = reach("run", "Annual leave days and the hotel limit", "--json").json

    assert [step["agent"] for step in result["steps"]][1:] == [
        *["research"] * 3,
        *["qa", "writing", "qa", "publishing"],
    ]
    sources = {c["source"] for s in result["report"]["sentences"] for c in s["citations"]}
    assert {"leave.md", "expenses.md"} <= sources


@pytest.mark.long
def test_a_subtask_that_is_named_like_a_step_of_ours_does_not_take_its_place(planning):
    reach, _ = planning

    result = reach("run", "Annual leave days and the hotel limit side by side", "--json").json

    steps = [(step["subtask"], step["agent"]) for step in result["steps"]]
    assert steps[:5] == [
        ("plan", "coordinator"),
        *[(name, "research") for name in ("goal", "to-plan", "to-compare")],
        ("compare", "qa"),
    ]


def test_an_unsound_plan_is_sent_back_and_then_the_caller_is_asked(planning):
    reach, model = planning
    model.requests.clear()

    asked = reach("run", "Leave and hotels, circular", "--json")
    assert (asked.code, len(model.requests)) == (3, 2)
    assert "cannot need" in model.requests[1].blocks["problem"]
    result = reach("goals", "answer", asked.json["id"], "Ask them apart", "--json").json

    plans = [request for request in model.requests if "subtasks" in request.schema["properties"]]
    assert (result["state"], len(plans)) == ("completed", 3)


def test_a_model_that_gives_no_plan_is_replaced_by_rules_and_that_is_flagged(planning):
    reach, _ = planning

    result = reach("run", f"{LEAVE} (garbled)", "--json").json

    assert (result["state"], result["degraded"]) == ("completed", True)
    assert result["rulings"][0]["standard"] == "plan_valid"


def test_a_wrong_key_fails_the_goal_at_once_and_names_the_setting(planning):
    reach, model = planning
    model.requests.clear()

    finished = reach("run", "I am locked out", "--json")

    assert (finished.json["state"], len(model.requests)) == ("failed", 1)
    assert "OPENAI_API_KEY" in finished.json["reason"]
