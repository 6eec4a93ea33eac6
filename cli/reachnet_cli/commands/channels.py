from typing import TYPE_CHECKING, Annotated

import typer

from reachnet_cli.options import Json
from reachnet_cli.terminal import show, show_json, show_table, tell

if TYPE_CHECKING:
    from reachnet.channels.checking import Finding

app = typer.Typer(help="Where reports and files can be sent.", no_args_is_help=True)


@app.command("list")
def list_channels(as_json: Json = False) -> None:
    """List the channels in reach.toml, and what each lacks."""
    import asyncio

    from reachnet.channels.checking import look_at
    from reachnet.settings import load_settings

    findings = [asyncio.run(look_at(*each)) for each in load_settings().channels.items()]
    if as_json:
        show_json([finding.model_dump() for finding in findings])
    elif findings:
        show_table(["name", "kind", "users", "destination", "state"], map(_row, findings))
    else:
        tell("There is no channel. Add [channels.NAME] to reach.toml.")


@app.command()
def test(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    send: Annotated[bool, typer.Option("--send", help="Send a fixed test message too.")] = False,
    as_json: Json = False,
) -> None:
    """Connect to a channel, and go as far as is possible without sending."""
    import asyncio

    from reachnet.channels.catalog import require_channel
    from reachnet.channels.checking import try_out
    from reachnet.identity.caller import OPERATOR
    from reachnet.settings import load_settings

    channel = require_channel(load_settings().channels, name, OPERATOR)
    finding = asyncio.run(try_out(name, channel, send))
    if as_json:
        show_json(finding.model_dump())
    elif finding.ok:
        show(f"{name}: {finding.destination}\n{finding.detail}")
    if not finding.ok:
        tell(f"Error: {finding.detail}")
        raise typer.Exit(1 if finding.destination else 2)


def _row(finding: "Finding") -> list[str]:
    state = "ready" if finding.ok else finding.detail
    return [finding.name, finding.kind, ", ".join(finding.users), finding.destination, state]
