from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reachnet_cli.options import Batch, Docs, Json, Out, Web

if TYPE_CHECKING:
    from reachnet_cli.connection import Connection


def run(
    goal: Annotated[str | None, typer.Argument(help="What you want, in words.")] = None,
    docs: Docs = None,
    out: Out = Path("out"),
    formats: Annotated[
        str | None,
        typer.Option("--format", metavar="LIST", help="Any of md,html,docx,pdf, with commas."),
    ] = None,
    template: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A .md.jinja, .html.jinja or .docx. Repeatable."),
    ] = None,
    follow: Annotated[
        str | None, typer.Option(metavar="ID", help='Build on this goal, as in "shorter".')
    ] = None,
    web: Web = False,
    standards: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Changes to the standards, as TOML or JSON.")
    ] = None,
    agent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=NAME",
            help="Give research, writing, qa or publishing to this agent. Repeatable.",
        ),
    ] = None,
    to: Annotated[
        list[str] | None,
        typer.Option(metavar="CHANNEL", help="Send the result there, once approved. Repeatable."),
    ] = None,
    batch: Batch = None,
    as_json: Json = False,
    events: Annotated[
        bool, typer.Option("--events", help="Print each event as a line of JSON, and never ask.")
    ] = False,
) -> None:
    """Submit a goal, and publish its report."""
    from reachnet.errors import UsageError
    from reachnet.reports.formats import require_formats
    from reachnet.reports.loading import load_template
    from reachnet_cli.documents import readable_paths, require_writable
    from reachnet_cli.formats import read_formats
    from reachnet_cli.inputs import read_inputs, require_text
    from reachnet_cli.network import on_network
    from reachnet_cli.requirements import read_agents, read_standards

    if events and (batch or as_json):
        raise UsageError("--events takes no --batch or --json. Its last line holds the result.")
    goals, paths = read_inputs(goal, batch, "goal"), readable_paths(docs)
    wanted = read_formats(formats)
    require_formats(wanted, " ".join(goals))
    require_writable(out)
    look = load_template(template or [])
    follows = "" if follow is None else require_text(follow, "id to follow")
    channels = [require_text(name, "channel") for name in to or []]
    amendments, agents = read_standards(standards), read_agents(agent or [])

    async def work(connection: "Connection") -> int:
        from reachnet.contracts.goal import GoalRequest
        from reachnet_cli.collections import record_collection
        from reachnet_cli.goals import run_batch, run_goal, stream_goal

        request = GoalRequest(
            collections=await record_collection(connection, paths, out),
            follows=follows,
            formats=wanted,
            template=look,
            web=web,
            standards=amendments,
            agents=agents,
            to=channels,
        )
        if events:
            return await stream_goal(connection, goals[0], request, out)
        if batch:
            return await run_batch(connection, goals, request, out, as_json)
        return await run_goal(connection, goals[0], request, out, as_json)

    raise typer.Exit(on_network(work))
