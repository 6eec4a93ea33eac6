from typing import TYPE_CHECKING, Annotated

import typer

from reachnet_cli.options import Json
from reachnet_cli.terminal import show_json, show_table, tell

if TYPE_CHECKING:
    from reachnet.contracts.procedure import SavedProcedure
    from reachnet_cli.connection import Connection

app = typer.Typer(help="Procedures that were saved from goals.", no_args_is_help=True)


def save(
    goal_id: Annotated[str, typer.Argument(metavar="ID")],
    name: str,
    description: Annotated[
        str, typer.Option(metavar="TEXT", help="What it does, for the card and the router.")
    ] = "",
    trigger: Annotated[
        list[str] | None, typer.Option(metavar="PHRASE", help="Words that run it. Repeatable.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Save a completed goal's steps as a procedure of its worker."""
    from reachnet_cli.network import on_network

    async def work(connection: "Connection") -> "SavedProcedure":
        from reachnet_cli.procedures import save_goal

        return await save_goal(connection, goal_id, name, description, trigger or [])

    saved = on_network(work)
    if as_json:
        show_json(saved.model_dump(mode="json"))
    skills = ", ".join(step.skill for step in saved.steps)
    parameters = ", ".join(saved.parameters) or "none"
    tell(f"Saved {saved.name} on {saved.agent}: {skills}. Parameters: {parameters}.")


@app.command("list")
def list_procedures(as_json: Json = False) -> None:
    """List the saved procedures of the running workers."""
    from reachnet_cli.network import on_network

    async def work(connection: "Connection") -> "list[SavedProcedure]":
        from reachnet_cli.procedures import saved_procedures

        return await saved_procedures(connection)

    saved = on_network(work)
    if as_json:
        return show_json([each.model_dump(mode="json") for each in saved])
    for each in (each for each in saved if each.problem):
        tell(f"{each.name} is not on offer: {each.problem}")
    rows = (
        [p.name, p.agent, ", ".join(step.skill for step in p.steps), ", ".join(p.parameters)]
        for p in saved
    )
    return show_table(["name", "agent", "steps", "parameters"], rows)


@app.command()
def forget(
    name: str,
    agent: Annotated[str, typer.Option(metavar="NAME", help="If two workers have one.")] = "",
    as_json: Json = False,
) -> None:
    """Delete a saved procedure."""
    from reachnet_cli.network import on_network

    async def work(connection: "Connection") -> "SavedProcedure":
        from reachnet_cli.procedures import forget_procedure

        return await forget_procedure(connection, name, agent)

    forgotten = on_network(work)
    if as_json:
        show_json(forgotten.model_dump(mode="json"))
    tell(f"Forgot {forgotten.name} on {forgotten.agent}.")
