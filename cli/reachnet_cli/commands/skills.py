"""`reach skills`: list, show, test and start skills."""

import json
import logging
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from reachnet.errors import UsageError
from reachnet_cli import options
from reachnet_cli.terminal import can_ask, show, show_json, show_table, tell

if TYPE_CHECKING:
    from reachnet.contracts.base import JsonObject
    from reachnet.skills.trial import Trial

app = typer.Typer(help="List, inspect, try and start skills.", no_args_is_help=True)

LOCAL_SKILLS = Path("skills")
WAITING_FOR_APPROVAL = 3

Name = Annotated[str, typer.Argument(help="The skill's name, or the path of its folder.")]
Folder = Annotated[
    Path | None,
    typer.Option(
        "--skills", metavar="DIR", help="Default: ./skills if there is one, else the built-in ones."
    ),
]


@app.command("list")
def list_skills(folder: Folder = None, as_json: options.Json = False) -> None:
    """List the skills in a folder."""
    from reachnet.settings import load_settings
    from reachnet.skills.scanning import find_skills
    from reachnet.skills.trial import Trial

    folder, profile = folder_or_default(folder), load_settings().profile
    definitions = [Trial(skill).definition(profile) for skill in find_skills(folder)]
    if as_json:
        show_json([{"name": each.id, **each.model_dump(mode="json")} for each in definitions])
    elif definitions:
        rows = (
            (each.id, each.type, "needed" if each.dangerous else "no", each.description)
            for each in definitions
        )
        show_table(("Name", "Kind", "Approval", "Description"), rows)
    else:
        tell(f"{folder} has no skills. Start one with: reach skills new NAME")


@app.command("show")
def show_skill(name: Name, folder: Folder = None, as_json: options.Json = False) -> None:
    """Show a skill's definition, with every default filled in."""
    from reachnet.settings import load_settings

    trial = _trial(name, folder)
    definition = trial.definition(load_settings().profile)
    fields = {"name": definition.id, "file": str(trial.skill.file)}
    _show_value(fields | definition.model_dump(mode="json"), as_json)


@app.command("test")
def test_skill(
    name: Name,
    arguments: Annotated[str, typer.Option("--args", metavar="JSON", help="Its arguments.")] = "{}",
    folder: Folder = None,
    profile: Annotated[
        Literal["test", "production"], typer.Option(help="Which endpoint.")
    ] = "test",
    yes: Annotated[bool, typer.Option("--yes", help="Approve a dangerous skill.")] = False,
    as_json: options.Json = False,
) -> None:
    """Run a skill once, for real, with the scopes and the sandbox that its worker gives it."""
    import asyncio

    from reachnet.home import Home
    from reachnet.settings import load_settings
    from reachnet.skills.trial import checked_arguments, run_once

    home, settings = Home.locate(), load_settings()
    runner = _trial(name, folder).runner(profile, home)
    checked = checked_arguments(runner, _parse_arguments(arguments))
    if runner.definition.dangerous and not yes:
        _require_approval(runner.definition.id, checked)
    with _log_on_terminal():
        _show_value(asyncio.run(run_once(runner, checked, home, settings)), as_json)


@app.command("new")
def new_skill(
    name: Annotated[str, typer.Argument(help="The name of the skill and of its folder.")],
    folder: Annotated[
        Path, typer.Option("--skills", metavar="DIR", help="Where to put it.")
    ] = LOCAL_SKILLS,
    as_json: options.Json = False,
) -> None:
    """Start a command skill that already runs."""
    from reachnet.skills.scaffold import create_skill

    created = create_skill(folder, name)
    if as_json:
        show_json({"name": name, "folder": str(created)})
        return
    trial = ["reach", "skills", "test", str(created), "--args", '{"text": "one two three"}']
    show(f"Created {created}. Edit its schema.json and main.py. Try it:\n  {shlex.join(trial)}")


def folder_or_default(folder: Path | None) -> Path:
    from reachnet.skills.scanning import built_in_folder

    return folder or (LOCAL_SKILLS if LOCAL_SKILLS.is_dir() else built_in_folder())


def _trial(name: str, folder: Path | None) -> "Trial":
    from reachnet.skills.scanning import built_in_folder, find_skills, is_skill_folder
    from reachnet.skills.trial import Trial, skill_named

    if folder is None and is_skill_folder(Path(name)):
        return Trial(find_skills(Path(name))[0])
    try:
        return Trial(skill_named(name, folder_or_default(folder)))
    except UsageError:
        shipped = [each for each in find_skills(built_in_folder()) if each.manifest.name == name]
        if folder or not shipped or (LOCAL_SKILLS / name).exists():
            raise
        return Trial(shipped[0])


def _parse_arguments(text: str) -> "JsonObject":
    from reachnet.skills.results import parse_result

    example = """Write it like --args '{"name": "value"}'."""
    try:
        arguments = parse_result(text.encode(errors="surrogateescape"))
    except ValueError as error:
        raise UsageError(f"--args is not JSON. {example}") from error
    if not isinstance(arguments, dict):
        raise UsageError(f"--args is not a JSON object. {example}")
    return arguments


def _require_approval(name: str, arguments: "JsonObject") -> None:
    tell(
        f"{name} can change things, and would run with {json.dumps(arguments, ensure_ascii=False)}"
    )
    if not can_ask():
        tell("Pass --yes to run it.")
        raise typer.Exit(WAITING_FOR_APPROVAL)
    # typer.confirm would report Ctrl-C as a refusal.
    print("Run it? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise typer.Exit(1)


def _show_value(value: object, as_json: bool) -> None:
    show(json.dumps(value, ensure_ascii=False, indent=None if as_json else 2))


class _TerminalHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


@contextmanager
def _log_on_terminal() -> Iterator[None]:
    """The log is where a skill's stderr and the sandbox's refusals go."""
    logger, handler = logging.getLogger("reachnet"), _TerminalHandler(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
