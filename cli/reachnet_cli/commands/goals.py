from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reachnet_cli.commands.procedures import save
from reachnet_cli.commands.sending import send
from reachnet_cli.options import Json, LaterOut
from reachnet_cli.terminal import show, show_json, show_table, tell

if TYPE_CHECKING:
    from a2a.types import Task

    from reachnet_cli.connection import Connection

app = typer.Typer(help="Goals that were submitted.", no_args_is_help=True)

app.command()(save)
app.command()(send)

GoalId = Annotated[str, typer.Argument(metavar="ID")]


@app.command("list")
def list_goals(
    limit: Annotated[int, typer.Option(min=1, help="How many, newest first.")] = 100,
    as_json: Json = False,
) -> None:
    """List goals."""
    from reachnet.contracts.listing import GOALS_PATH, GoalEntry
    from reachnet_cli.network import ask

    entries = ask("GET", f"{GOALS_PATH}?limit={limit}", list[GoalEntry])
    goals = [entry.model_dump(mode="json") for entry in entries]
    if as_json:
        return show_json(goals)
    rows = ([g["id"], g["state"], g["updated"], " ".join(g["goal"].split())[:80]] for g in goals)
    return show_table(["id", "state", "updated", "goal"], rows)


@app.command("show")
def show_goal(
    goal_id: GoalId,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write its files here.")] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Wait while it is working.")] = False,
    as_json: Json = False,
) -> None:
    """Show a goal's result and each of its steps."""
    from reachnet.home import Home
    from reachnet_cli.network import on_network

    async def work(connection: "Connection") -> "Task":
        client, coordinator = connection.client, await connection.local()
        if wait:
            await client.follow(coordinator, await client.get(coordinator, goal_id))
        return await client.get(coordinator, goal_id, with_history=True)

    task = on_network(work)
    from reachnet_cli.results import collect, present, tell_if_unwritten

    result = collect(Home.locate(), task, out)
    if not as_json:
        show(f"Goal {result.id} ({result.state}): {result.goal}\n")
        rows = ([s.subtask, s.agent, s.state, f"{s.seconds:.2f}", s.tokens] for s in result.steps)
        show_table(["step", "agent", "state", "seconds", "tokens"], rows)
        show("")
    present(result, as_json)
    tell_if_unwritten(task, result)


@app.command()
def cancel(goal_id: GoalId, as_json: Json = False) -> None:
    """Cancel a goal, and the subtasks that it has under way."""
    from reachnet_cli.network import on_network

    async def work(connection: "Connection") -> None:
        from reachnet.api.events import goal_result
        from reachnet_cli.results import tell_receipts
        from reachnet_cli.wording import wording_for

        result = goal_result(await connection.client.cancel(await connection.local(), goal_id))
        if as_json:
            show_json(result.model_dump(mode="json"))
        tell(wording_for(result.goal)("canceled", id=goal_id))
        tell_receipts(result)

    on_network(work)


@app.command()
def answer(goal_id: GoalId, text: str, out: LaterOut = None, as_json: Json = False) -> None:
    """Answer a goal's question, and follow it on."""
    from reachnet_cli.inputs import require_text
    from reachnet_cli.network import on_network

    message = require_text(text, "answer")

    async def work(connection: "Connection") -> int:
        from reachnet_cli import attending
        from reachnet_cli.goals import follow_goal

        task = await attending.answer(connection, await connection.local(), goal_id, message)
        return await follow_goal(connection, task, out, as_json)

    raise typer.Exit(on_network(work, continues=goal_id))


@app.command()
def feedback(goal_id: GoalId, text: str, as_json: Json = False) -> None:
    """Say what you thought of a goal's result, and how your reports should be."""
    from reachnet.contracts.memory import Feedback, Lesson
    from reachnet_cli.inputs import require_text
    from reachnet_cli.network import ask
    from reachnet_cli.remembering import path_of

    said = Feedback(text=require_text(text, "feedback"))
    lesson = ask("POST", f"{path_of('goals', goal_id)}/feedback", Lesson, said)
    if as_json:
        show_json(lesson.model_dump(mode="json"))
    else:
        show(lesson.message)
