import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from reachnet.contracts.plan import MAX_SUBTASKS, Plan
from tests.support.properties import examples

STAGES = ["write", "check", "publish"]


def subtask(name: str, kind: str, needs=()) -> dict:
    return {"id": name, "kind": kind, "agent": "a", "instruction": "Do it.", "needs": list(needs)}


@st.composite
def sound_plans(draw, least_research: int = 0, least_acts: int = 0) -> list[dict]:
    research = [subtask(f"r{n}", "research") for n in range(draw(st.integers(least_research, 3)))]
    plan, needs = list(research), [each["id"] for each in research]
    for stage in STAGES if research else ():
        plan.append(subtask(stage, stage, needs))
        needs = [stage]
    for number in range(draw(st.integers(max(least_acts, not research), 4))):
        plan.append(
            subtask(f"a{number}", "act", [f"a{n}" for n in range(number) if draw(st.booleans())])
        )
    return draw(st.permutations(plan))


@st.composite
def altered_plans(draw) -> list[dict]:
    """Near misses, which random plans would hardly ever be."""
    plan = draw(sound_plans())
    ids = st.sampled_from([each["id"] for each in plan] + ["unknown"])
    values = {
        "id": ids,
        "kind": st.sampled_from(["research", *STAGES, "act"]),
        "needs": st.lists(ids, max_size=2),
        "instruction": st.sampled_from(["", " \n", "\u3000"]),
    }
    for _ in range(draw(st.integers(1, 2))):
        chosen, key = draw(st.sampled_from(plan)), draw(st.sampled_from([*values, "copy", "drop"]))
        if key == "copy":
            plan.append(chosen | {"id": f"copy{len(plan)}"})
        elif key == "drop" and len(plan) > 1:
            plan.remove(chosen)
        elif key in values:
            chosen[key] = draw(values[key])
    return plan


def require_runnable(plan: Plan) -> None:
    done: dict[str, set[str]] = {}
    for wave in plan.waves():
        assert all(need in done for each in wave for need in each.needs)
        done |= {s.id: set(s.needs).union(*(done[need] for need in s.needs)) for s in wave}
    assert len(done) == len(plan.subtasks)
    kinds = {each.id: each.kind for each in plan.subtasks}
    assert all(s.instruction.strip() for s in plan.subtasks if s.kind in ("research", "act"))
    assert all(kinds[need] == "act" for each in plan.of_kind("act") for need in each.needs)
    if report := {name for name, kind in kinds.items() if kind != "act"}:
        [write], [check], [publish] = (plan.of_kind(stage) for stage in STAGES)
        assert (set(publish.needs), set(check.needs)) == ({check.id}, {write.id})
        assert plan.of_kind("research")
        assert done[publish.id] == report - {publish.id}


@examples(60)
@given(sound_plans())
def test_a_sound_plan_is_accepted_in_any_order(subtasks):
    require_runnable(Plan(subtasks=subtasks))


@examples(250)
@given(altered_plans())
def test_whatever_is_accepted_can_run_and_publishes_only_what_was_checked(subtasks):
    try:
        plan = Plan(subtasks=subtasks)
    except ValidationError:
        return
    require_runnable(plan)


@examples(30)
@given(sound_plans(least_acts=1), st.integers(1, 4))
def test_a_circle_of_any_length_is_refused(subtasks, length):
    circle = [subtask(f"c{n}", "act", [f"c{(n + 1) % length}", "a0"]) for n in range(length)]

    with pytest.raises(ValidationError, match="circle"):
        Plan(subtasks=subtasks + circle)


@examples(10)
@given(sound_plans())
def test_the_limit_on_subtasks_is_exact(subtasks):
    more = [subtask(f"m{n}", "act") for n in range(MAX_SUBTASKS + 1 - len(subtasks))]

    Plan(subtasks=subtasks + more[1:])
    with pytest.raises(ValidationError):
        Plan(subtasks=subtasks + more)
