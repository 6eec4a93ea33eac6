from pathlib import Path
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from a2a.types import Task

from reachnet.contracts.goal import GoalRequest
from reachnet.errors import NodeError
from reachnet_cli.goals import pursue


@pytest.mark.parametrize(
    ("goal", "kept"),
    [("How much leave?", "not answering.*is kept"), ("年假几天？", "没有响应.*已保存")],
)
async def test_a_goal_whose_coordinator_goes_silent_is_said_to_be_kept(goal, kept):
    client = SimpleNamespace(
        send=AsyncMock(return_value=Task(id="g1")),
        follow=AsyncMock(side_effect=NodeError("unavailable", "qa is not answering at http://qa.")),
    )

    with pytest.raises(NodeError, match=f"{kept}.*reach goals show g1 --wait '--out=my out'"):
        await pursue(
            SimpleNamespace(client=client), None, goal, GoalRequest(), None, Path("my out")
        )
