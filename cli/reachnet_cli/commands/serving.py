import os
from typing import Annotated

import typer

from reachnet.listening import DEFAULT_PORT
from reachnet_cli.options import Docs
from reachnet_cli.terminal import tell

Host = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Listen here in place of 127.0.0.1; 0.0.0.0 is all.")
]
PublicUrl = Annotated[
    str, typer.Option(metavar="URL", help="The address in the card. It may hold {name} and {port}.")
]
TlsCert = Annotated[str, typer.Option(metavar="FILE", help="Serve HTTPS with this PEM chain.")]
TlsKey = Annotated[str, typer.Option(metavar="FILE", help="Its key, if not in the same file.")]


def up(
    port: Annotated[
        int, typer.Option(min=0, max=65531, help="The coordinator's; agents take the next four.")
    ] = DEFAULT_PORT,
    docs: Docs = None,
    host: Host = "",
    public_url: PublicUrl = "",
    tls_cert: TlsCert = "",
    tls_key: TlsKey = "",
) -> None:
    """Run the network in the foreground, restarting any process that dies."""
    _expose(host=host, public_url=public_url, tls_cert=tls_cert, tls_key=tls_key)
    _launch([f"--port={port}"], docs)


def serve(
    target: Annotated[
        str, typer.Argument(metavar="NAME|AGENT.toml", help="A built-in agent, or a worker.")
    ],
    port: Annotated[int | None, typer.Option(min=0, max=65535)] = None,
    docs: Docs = None,
    host: Host = "",
    public_url: PublicUrl = "",
    tls_cert: TlsCert = "",
    tls_key: TlsKey = "",
) -> None:
    """Run one process in the foreground."""
    _expose(host=host, public_url=public_url, tls_cert=tls_cert, tls_key=tls_key)
    _launch([f"--serve={target}", *([] if port is None else [f"--port={port}"])], docs)


def _expose(**flags: str) -> None:
    """The launcher reads the variables, so a flag wins by replacing its own."""
    from reachnet.exposure import VARIABLES

    os.environ.update({VARIABLES[key]: value for key, value in flags.items() if value})


def _launch(arguments: list[str], docs: Docs) -> None:
    from reachnet.home import Home
    from reachnet.identity.tokens import is_named, stated_token
    from reachnet_cli.launcher.spawning import become_launcher

    home = Home.locate()
    if is_named(stated_token()):
        tell(f"REACH_TOKEN is a named token, so the operator's is that in {home.root / 'token'}.")
    if not docs:
        become_launcher(home, arguments, [])
    from reachnet_cli.documents import readable_paths  # Slow to import.

    become_launcher(home, arguments, readable_paths(docs))
