"""`reach goals send`."""

from typing import TYPE_CHECKING, Annotated

import typer

from reachnet_cli.options import Json

if TYPE_CHECKING:
    from reachnet_cli.connection import Connection


def send(
    goal_id: Annotated[str, typer.Argument(metavar="ID")],
    to: Annotated[list[str], typer.Option(metavar="CHANNEL", help="Where to. Repeatable.")],
    as_json: Json = False,
) -> None:
    """Send an ended goal's result through a channel, once approved. Nothing is run again."""
    from reachnet_cli.inputs import require_text
    from reachnet_cli.network import on_network

    channels = [require_text(name, "channel") for name in to]

    async def work(connection: "Connection") -> int:
        from reachnet.api.events import goal_result
        from reachnet.contracts.goal import GoalRequest
        from reachnet_cli.goals import run_goal

        # Its words choose the language of what is told here.
        earlier = goal_result(await connection.client.get(await connection.local(), goal_id))
        request = GoalRequest(follows=goal_id, send_only=True, to=channels)
        return await run_goal(connection, earlier.goal, request, None, as_json)

    raise typer.Exit(on_network(work))
