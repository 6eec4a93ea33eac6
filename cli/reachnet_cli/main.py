"""The `reach` command."""

import sys
from io import TextIOWrapper
from typing import Annotated, cast

import typer

from reachnet.errors import ReachError
from reachnet_cli.commands import (
    agents,
    approvals,
    audit,
    backup,
    call,
    channels,
    console,
    doctor,
    goals,
    init,
    mcp,
    memory,
    procedures,
    prune,
    route,
    run,
    search,
    serving,
    skills,
    token,
    verify,
)
from reachnet_cli.commands.eval import app as evaluation
from reachnet_cli.terminal import show, tell

app = typer.Typer(
    help="A network of A2A agents that turns a goal into checked, cited work.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    init.init,
    run.run,
    serving.up,
    serving.serve,
    console.console,
    call.call,
    search.search,
    search.index,
    verify.verify,
    route.route,
    mcp.mcp,
    doctor.doctor,
    backup.backup,
    backup.restore,
    prune.prune,
):
    app.command()(command)
app.add_typer(agents.app, name="agents")
app.add_typer(goals.app, name="goals")
app.add_typer(approvals.app, name="approvals")
app.add_typer(channels.app, name="channels")
app.add_typer(memory.app, name="memory")
app.add_typer(audit.app, name="audit")
app.add_typer(skills.app, name="skills")
app.add_typer(procedures.app, name="procedures")
app.add_typer(token.app, name="token")
app.add_typer(evaluation, name="eval")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"reach {version('reachnet')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None: ...


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        cast(TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except ReachError as error:
        tell(f"Error: {error}")
        sys.exit(error.exit_code)
