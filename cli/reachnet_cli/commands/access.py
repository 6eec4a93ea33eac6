"""`reach agents auth`, `grant` and `revoke`: what a third party is given."""

from typing import Annotated

import typer

from reachnet_cli.options import Json, option


def auth(
    name: str,
    bearer: Annotated[str, option("VARIABLE", "Holds a bearer token.")] = "",
    api_key: Annotated[str, option("VARIABLE", "Holds an API key.")] = "",
    header: Annotated[str, option("TEXT", "The API key's header, if not the card's.")] = "",
    client_secret: Annotated[str, option("VARIABLE", "Holds an OAuth2 client secret.")] = "",
    client_id: Annotated[str, option("TEXT", "For OAuth2.")] = "",
    token_url: Annotated[str, option("URL", "For OAuth2.")] = "",
    scope: Annotated[str, option("TEXT", "For OAuth2, with spaces between scopes.")] = "",
    allow_http: Annotated[bool, typer.Option("--allow-http", help="Even without TLS.")] = False,
    none: Annotated[bool, typer.Option("--none", help="Forget its credential.")] = False,
    as_json: Json = False,
) -> None:
    """Name the environment variable that holds an agent's credential."""
    from reachnet_cli.registering import change_agent, credential_of, path_of

    variables = {"bearer": bearer, "api_key": api_key, "oauth2": client_secret}
    oauth2 = {"client_id": client_id, "token_url": token_url, "scope": scope}
    choice = credential_of(variables, none, header, oauth2, allow_http)
    done = "{} has no credential." if none else "{} has its credential."
    change_agent("PUT", path_of(name, "/credential"), choice, done, as_json)


Roles = Annotated[list[str] | None, option("ROLE", "research, writing or qa. Repeatable.")]
Collections = Annotated[
    list[str] | None,
    typer.Option(
        "--collection",
        "--docs",
        metavar="NAME|PATH|URL",
        help="A collection, `default`, a folder, a file or a URL. Repeatable.",
        show_default=False,
    ),
]
Attachments = Annotated[bool, typer.Option("--attachments", help="Files attached to a goal.")]


def grant(
    name: str,
    role: Roles = None,
    collection: Collections = None,
    attachments: Attachments = False,
    as_json: Json = False,
) -> None:
    """Let a third party take a role in goals that read these sources."""
    from reachnet_cli.granting import change_of
    from reachnet_cli.registering import change_agent, path_of

    change = change_of(role or [], collection or [], attachments, must_exist=True)
    change_agent("POST", path_of(name, "/grant"), change, "{} is updated.", as_json)


def revoke(
    name: str,
    role: Roles = None,
    collection: Collections = None,
    attachments: Attachments = False,
    as_json: Json = False,
) -> None:
    """Take back some sources, whole roles, or with no option every grant."""
    from reachnet_cli.granting import change_of
    from reachnet_cli.registering import change_agent, path_of

    change = change_of(role or [], collection or [], attachments, must_exist=False)
    change_agent("POST", path_of(name, "/revoke"), change, "{} is updated.", as_json)
