"""The `reach` command."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated, cast

import typer
from typer.main import get_command

from reachnet_cli.program import run_program
from reachnet_cli.terminal import show

_COMMANDS = {
    "init": "init",
    "run": "run",
    "up": "serving",
    "serve": "serving",
    "console": "console",
    "call": "call",
    "search": "search",
    "index": "search",
    "verify": "verify",
    "route": "route",
    "mcp": "mcp",
    "doctor": "doctor",
    "backup": "backup",
    "restore": "backup",
    "prune": "prune",
}
"""The module in `commands` that has a function of each name."""
_GROUPS = (
    "agents",
    "goals",
    "approvals",
    "channels",
    "memory",
    "audit",
    "skills",
    "procedures",
    "token",
    "eval",
)
"""Each is the `app` of the module of its name."""


def build_app(wanted: str = "") -> typer.Typer:
    """With only the command that is `wanted`, if there is such a one, and else with all."""
    app = typer.Typer(
        help="A network of A2A agents that turns a goal into checked, cited work.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(_options)
    names = [*_COMMANDS, *_GROUPS]
    for name in [wanted] if wanted in names else names:
        module = import_module(f"reachnet_cli.commands.{_COMMANDS.get(name, name)}")
        if name in _GROUPS:
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"reach {version('reachnet')}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None: ...


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        cast(TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    # A command's imports leave next to no garbage, and most commands end before there is any.
    gc.set_threshold(200_000)
    with _leaving_at_once():
        run_program(_run)


@contextmanager
def _leaving_at_once() -> Iterator[None]:
    """Once threads and exit handlers have ended, with no time spent freeing modules and models."""

    def leave() -> None:
        if isinstance(code, int):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(code)

    code: object = None
    atexit.register(leave)  # The first to be registered is the last to run.
    try:
        yield
    except SystemExit as ending:
        code = ending.code
        raise


def _run() -> None:
    app = build_app("".join(sys.argv[1:2]))
    match sys.argv[1:]:
        # To parse its way down to the command, typer would import pydantic, which is slow.
        case [*path, "--help"] if path and (command := _command_at(app, path)):
            command(["--help"], prog_name=" ".join(["reach", *path]))
        case _:
            app()


def _command_at(app: typer.Typer, path: list[str]) -> Callable[..., object] | None:
    command: Callable[..., object] | None = get_command(app)
    for name in path:
        command = getattr(command, "commands", {}).get(name)
    return command
