from pathlib import Path

import pytest

from reachnet.skills.loading import load_skills
from reachnet.skills.scopes import Scope
from tests.support.skill_folders import call, needs_sandbox

pytestmark = needs_sandbox

SKILLS = Path(__file__).parents[2] / "skills"


@pytest.fixture
def built_in(home):
    nodes = load_skills(
        SKILLS,
        scopes={"database": Scope()},
        base=SKILLS,
        allowed_domains=[],
        profile="test",
        home=home,
    )
    return {node.definition.id: node for node in nodes}


@pytest.mark.parametrize(
    ("expression", "result", "exact"),
    [
        ("0.1 + 0.2", "0.3", True),
        ("（120＋80）× 18%", "36.00", True),
        ("2 * 3^2 + 2³", "26", True),
        ("round(2.675, 2)", "2.68", True),
        ("1 / 3", "0." + "3" * 34, False),
    ],
)
async def test_arithmetic_is_decimal(built_in, expression, result, exact):
    calculated = await call(built_in["calculate"], expression=expression)
    assert calculated == {"result": result, "exact": exact}


@pytest.mark.parametrize("expression", ["1/0", "9^9^9", "print(1)", "max(1,000, 5)", "10 % -3"])
async def test_what_cannot_be_calculated_gets_a_reason(built_in, expression):
    assert list(await call(built_in["calculate"], expression=expression)) == ["error"]


async def test_a_time_is_converted_with_daylight_saving(built_in):
    zones = {"from_zone": "new york", "to_zone": "Shanghai"}
    assert await call(built_in["convert_time"], time="2026-03-09 09:00", **zones) == {
        "time": "2026-03-09T21:00:00+08:00",
        "zone": "Asia/Shanghai",
        "weekday": "Monday",
    }
    repeated_hour = await call(built_in["convert_time"], time="2026-11-01 01:30", **zones)
    assert "clocks change" in repeated_hour["error"]
