"""`reach token`."""

import re
from typing import TYPE_CHECKING, Annotated, get_args
from urllib.parse import quote

import typer

from reachnet.errors import UsageError
from reachnet_cli.options import Json
from reachnet_cli.terminal import show, show_json, show_table, tell

if TYPE_CHECKING:
    from reachnet.identity.terms import TokenEntry

app = typer.Typer(help="Tokens for other people, programs and agents.", no_args_is_help=True)

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


@app.command()
def create(
    user: Annotated[str, typer.Argument(metavar="USER", help="Whose tasks and memory it has.")],
    scope: Annotated[
        list[str] | None,
        typer.Option(
            "--scope",
            "--scopes",
            metavar="SCOPE",
            help="submit (the default), approve, register or admin. Repeatable.",
        ),
    ] = None,
    collection: Annotated[
        list[str] | None,
        typer.Option(
            "--collection",
            "--collections",
            metavar="NAME",
            help="What it may read, in place of the default collection. Repeatable.",
        ),
    ] = None,
    no_collections: Annotated[
        bool, typer.Option("--no-collections", help="It reads only files that it attaches.")
    ] = False,
    approves_for: Annotated[
        list[str] | None,
        typer.Option(metavar="USER", help="It decides this user's approvals too; '*' for all."),
    ] = None,
    expires: Annotated[str, typer.Option(metavar="TIME", help="Such as 90m, 12h or 30d.")] = "",
    rate: Annotated[int | None, typer.Option(min=1, help="Requests a minute.")] = None,
    tasks: Annotated[int | None, typer.Option(min=1, help="Tasks running at once.")] = None,
    note: Annotated[str, typer.Option(metavar="TEXT", help="What it is for.")] = "",
    as_json: Json = False,
) -> None:
    """Make a token, and print it once."""
    from pydantic import ValidationError

    from reachnet.contracts.base import explain
    from reachnet.contracts.collection import DEFAULT_COLLECTION
    from reachnet.identity.caller import Scope
    from reachnet.identity.terms import IssuedToken, TokenRequest
    from reachnet_cli.network import ask

    if no_collections and collection:
        raise UsageError("Give --collection or --no-collections, not both.")
    scopes = ["submit"] if scope is None else _listed(scope)
    if unknown := [each for each in scopes if each not in get_args(Scope)]:
        raise UsageError(f"{unknown[0]!r} is no scope. Choose from: {', '.join(get_args(Scope))}.")
    defaults = [DEFAULT_COLLECTION] if "submit" in scopes and not no_collections else []
    fields = {
        "user": user,
        "scopes": scopes,
        "collections": defaults if collection is None else _listed(collection),
        "approves_for": _listed(approves_for or []),
        "expires_in": _seconds(expires) if expires else None,
        "requests_per_minute": rate,
        "tasks": tasks,
        "note": note,
    }
    try:
        wanted = TokenRequest.model_validate(fields)
    except ValidationError as error:
        raise UsageError(f"The token cannot be made: {explain(error)}.") from None
    issued = ask("POST", "/tokens", IssuedToken, wanted)
    if as_json:
        return show_json(issued.model_dump(mode="json"))
    tell(
        f"Token {issued.id} for {issued.user}. Scopes: {_scopes_of(issued)}. "
        f"Collections: {_collections_of(issued)}. It is not shown again."
    )
    return show(issued.token)


@app.command("list")
def list_tokens(
    everything: Annotated[bool, typer.Option("--all", help="Revoked ones too.")] = False,
    as_json: Json = False,
) -> None:
    """List tokens, without their secrets."""
    from reachnet.identity.terms import TokenEntry
    from reachnet_cli.network import ask

    entries = ask("GET", "/tokens", list[TokenEntry])
    entries = [entry for entry in entries if everything or not entry.revoked]
    if as_json:
        return show_json([entry.model_dump(mode="json") for entry in entries])
    if not entries:
        return tell("There are no tokens. Make one with `reach token create USER`.")
    columns = ["id", "user", "scopes", "collections", "expires", "state", "note"]
    return show_table(columns, map(_row, entries))


@app.command()
def revoke(
    which: Annotated[str, typer.Argument(metavar="ID|USER", help="One token, or all of a user's.")],
    as_json: Json = False,
) -> None:
    """End a token, on every process."""
    from reachnet.identity.terms import TokenEntry
    from reachnet.identity.tokens import id_in
    from reachnet_cli.network import ask

    if not re.fullmatch(r"\w[^/]*", which := id_in(which) or which):
        raise UsageError("Give a token's id or its user, as `reach token list` shows them.")
    path = f"/tokens/{quote(which, safe='', errors='replace')}"
    revoked = ask("DELETE", path, list[TokenEntry])
    if as_json:
        show_json([entry.model_dump(mode="json") for entry in revoked])
    for entry in revoked:
        tell(f"Revoked {entry.id} of {entry.user}.")


def _listed(values: list[str]) -> list[str]:
    parts = (part.strip() for value in values for part in re.split("[,，]", value))
    return list(dict.fromkeys(filter(None, parts)))


def _seconds(stated: str) -> float:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhdw])", stated.strip().lower())
    if not found:
        raise UsageError("--expires takes a number and a unit (s, m, h, d or w), such as 30d.")
    return float(found[1]) * _UNIT_SECONDS[found[2]]


def _scopes_of(entry: "TokenEntry") -> str:
    others = f" (also for {', '.join(entry.approves_for)})" if entry.approves_for else ""
    return ", ".join(each + others * (each == "approve") for each in entry.scopes)


def _collections_of(entry: "TokenEntry") -> str:
    return "all" if "admin" in entry.scopes else ", ".join(entry.collections) or "none"


def _row(entry: "TokenEntry") -> list[str]:
    expires = f"{entry.expires:%Y-%m-%d %H:%M} UTC" if entry.expires else "never"
    terms = [_scopes_of(entry), _collections_of(entry), expires]
    return [entry.id, entry.user, *terms, entry.state, entry.note]
