"""The graph, the verdicts and the wording."""

import re
import subprocess
import sys
import tomllib
from importlib.resources import files
from itertools import combinations

from reachnet.contracts.goal import GoalResult, Step
from reachnet.contracts.plan import Plan, Subtask
from reachnet.contracts.ruling import Ruling
from reachnet.contracts.verdict import Failure
from reachnet.standards.catalog import _defaults
from reachnet_coordinator.console import graph
from reachnet_coordinator.console.rendering import PACKAGE, coded, exact, formatted
from reachnet_coordinator.console.verdicts import standings
from reachnet_coordinator.console.visit import _file_name

PLAN = Plan(
    subtasks=[
        Subtask(id="a", kind="research", agent="research", instruction="A?"),
        Subtask(id="b", kind="research", agent="research", instruction="B?"),
        Subtask(id="write", kind="write", agent="writing", needs=["a", "b"]),
        Subtask(id="check", kind="check", agent="qa", needs=["write"]),
        Subtask(id="publish", kind="publish", agent="publishing", needs=["check"]),
    ]
)


def stages(state: str, *steps: str) -> dict[str, graph.Stage]:
    taken = [
        Step(subtask=call, agent=agent, state=how) for call, agent, how in map(str.split, steps)
    ]
    result = GoalResult(id="g", state=state, plan=PLAN if steps else None, steps=taken)
    return {stage.id: stage for stage in graph.stages_of(result)}


def test_a_stand_in_and_a_comparison_take_their_places_in_the_plan():
    found = stages(
        "working",
        "plan coordinator completed",
        "a research failed",
        "b research completed",
        "a.2 library completed",
        "compare qa working",
    )

    assert (found["a"].agent, found["a"].state, len(found["a"].steps)) == (
        "library",
        "completed",
        2,
    )
    assert (found["compare"].needs, found["write"].needs) == (["a", "b"], ["compare"])
    assert (found["compare"].state, found["write"].state) == ("working", "pending")


def test_what_an_ended_goal_never_reached_is_not_shown_as_still_to_come():
    assert stages("no_evidence", "plan coordinator completed")["write"].state == "skipped"
    assert stages("working")["plan"].state == "working"


def test_boxes_fit_the_drawing_and_never_overlap():
    for downwards in (False, True):
        drawing = graph.drawn([*stages("working", "plan c completed").values()], downwards)
        assert len(drawing.arrows) == 6
        for (_, x, y), (_, left, top) in combinations(drawing.boxes, 2):
            assert abs(x - left) > graph.WIDTH or abs(y - top) > graph.HEIGHT
        assert max(x for _, x, _ in drawing.boxes) + graph.WIDTH < drawing.width
        assert max(y for _, _, y in drawing.boxes) + graph.HEIGHT < drawing.height


def test_each_standard_has_a_verdict_and_the_worst_come_first():
    result = GoalResult(
        id="g",
        state="completed",
        rulings=[Ruling(kind="draft", standard="numbers_match", decision="rework", reason="41.5")],
        warnings=[Failure(standard="goal_covered", reason="A part is open.")],
    )
    found = standings(result, ["quotes_exact", "numbers_match", "goal_covered"])
    assert [(each.standard, each.outcome, each.reasons) for each in found] == [
        ("goal_covered", "warning", ["A part is open."]),
        ("numbers_match", "mended", []),
        ("quotes_exact", "passed", []),
    ]


def test_a_goal_that_failed_claims_no_standard_as_passed():
    ruling = Ruling(kind="draft", standard="length", decision="fail", reason="Too long.")
    [found] = standings(GoalResult(id="g", state="failed", rulings=[ruling]), [])
    assert (found.standard, found.outcome) == ("length", "failed")


def test_what_would_hide_text_from_an_approver_is_spelled_out():
    assert exact("pay\u202egpj.exe\u200b\r\n你好\u3000") == "pay⟨U+202E⟩gpj.exe⟨U+200B⟩\n你好\u3000"


def test_only_backticks_become_markup():
    assert coded("`<i>` <b>") == "<code>&lt;i&gt;</code> &lt;b&gt;"


def test_both_languages_word_all_that_the_pages_say():
    folder = files(PACKAGE)
    tables = tomllib.loads((folder / "wording.toml").read_text("utf-8"))
    en, zh = (
        {key: set(re.findall(r"\{(\w+)", text)) for key, text in tables[language].items()}
        for language in ("en", "zh")
    )
    source = "".join(each.read_text("utf-8") for each in folder.rglob("*.*[ya]"))
    used = set(re.findall(r"""(?:say\(|refuse\(\d+, )["'](\w+)["'][,)]""", source))

    assert en == zh and len(used) > 100
    assert used | {f"standard_{name}" for name in _defaults().standards} <= en.keys()


def test_the_coordinator_loads_no_page_until_one_is_opened():
    code = "import sys, reachnet_coordinator.agent; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name for name in loaded if name.startswith(PACKAGE)} == {PACKAGE, f"{PACKAGE}.door"}


def test_a_summary_has_its_lists_and_tables_and_no_markup_of_its_own():
    shown = formatted("| a |\n| - |\n| `x\\|y` |\n\n1. <b>step</b> [a](http://b.example) ![c](d)")
    assert "<td><code>x|y</code></td>" in shown and "<ol>" in shown
    assert not re.search("<(b|a|img)[ >]", shown)


def test_an_uploaded_name_has_its_quotation_marks_back():
    assert _file_name("年假 %22新%22 100%25.md") == '年假 "新" 100%25.md'
