"""Saves, lists and forgets procedures, which each worker keeps for itself."""

from urllib.parse import quote

from pydantic import ValidationError

from reachnet.a2a.cards import is_worker
from reachnet.api.events import goal_result
from reachnet.contracts.base import explain
from reachnet.contracts.procedure import PROCEDURES_PATH, SavedProcedure, SaveRequest
from reachnet.errors import UsageError
from reachnet_cli.connection import Connection


async def save_goal(
    connection: Connection, goal_id: str, name: str, description: str, triggers: list[str]
) -> SavedProcedure:
    result = goal_result(await connection.client.get(await connection.local(), goal_id))
    if result.state != "completed":
        raise UsageError(f"Only a goal that worked can be saved, and this one is {result.state}.")
    subtasks = result.plan.subtasks if result.plan else []
    agents = {subtask.agent for subtask in subtasks}
    steps = [action for step in result.steps for action in step.actions]
    if len(agents) != 1 or not steps:
        raise UsageError(
            "A procedure is a chain of one worker's skills, and this goal was served by "
            f"{', '.join(sorted(agents))}. Save a goal that one worker served."
        )
    try:
        request = SaveRequest(
            name=name, goal=result.id, steps=steps, description=description, triggers=triggers
        )
    except ValidationError as error:
        raise UsageError(f"The procedure cannot be saved: {explain(error)}.") from error
    return await connection.operate("POST", PROCEDURES_PATH, SavedProcedure, request, agents.pop())


async def saved_procedures(connection: Connection) -> list[SavedProcedure]:
    saved: list[SavedProcedure] = []
    for name in await connection.running():
        if is_worker((await connection.local(name)).card):
            saved += await connection.operate(
                "GET", PROCEDURES_PATH, list[SavedProcedure], agent=name
            )
    return saved


async def forget_procedure(connection: Connection, name: str, agent: str) -> SavedProcedure:
    saved = await saved_procedures(connection)
    keepers = [each.agent for each in saved if each.name == name and agent in ("", each.agent)]
    if not keepers:
        raise UsageError(
            f"No running worker has a saved procedure named {name!r}. "
            "`reach procedures list` shows those there are."
        )
    if keepers[1:]:
        raise UsageError(f"{' and '.join(keepers)} each have one. Say which with --agent.")
    path = f"{PROCEDURES_PATH}/{quote(name, safe='')}"
    return await connection.operate("DELETE", path, SavedProcedure, agent=keepers[0])
