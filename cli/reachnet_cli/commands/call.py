from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reachnet_cli.options import Docs, Json, Out, Web

if TYPE_CHECKING:
    from reachnet_cli.connection import Connection


def call(
    agent: Annotated[str, typer.Argument(help="A registered name, or a URL.")],
    text: str,
    file: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="A file to attach. Repeatable.")
    ] = None,
    docs: Docs = None,
    web: Web = False,
    task: Annotated[str, typer.Option(metavar="ID", help="Answer this task's question.")] = "",
    out: Out = Path("out"),
    as_json: Json = False,
) -> None:
    """Call one agent."""
    from reachnet.a2a.content import File
    from reachnet.files import read_bytes
    from reachnet.home import Home
    from reachnet_cli.documents import readable_paths
    from reachnet_cli.inputs import name_of, require_text
    from reachnet_cli.network import connected, on_network
    from reachnet_cli.remote import is_remote

    message, paths = require_text(text, "text"), readable_paths(docs)
    files = [File(name_of(path), read_bytes(path)) for path in file or ()]

    async def work(connection: "Connection") -> int:
        from reachnet_cli.calling import find_peer, follow_call, send_request

        peer = await find_peer(connection, agent)
        sent = await send_request(connection, peer, message, files, paths, task, web)
        return await follow_call(connection, peer, sent, out, as_json)

    needs_none = "://" in agent and not is_remote()
    raise typer.Exit(connected(Home.locate(), work) if needs_none else on_network(work, task))
