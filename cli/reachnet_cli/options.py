"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON on stdout.")]
Batch = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Read one input a line from this file.")
]
Docs = Annotated[
    list[str] | None,
    typer.Option(metavar="PATH", help="A folder, file, URL or collection to read. Repeatable."),
]
Web = Annotated[bool, typer.Option("--web", help="Search the web too.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where published files are written.")]
LaterOut = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where files are written, if not the --out it was run with."),
]


def option(metavar: str, text: str) -> object:
    return typer.Option(metavar=metavar, help=text, show_default=False)
