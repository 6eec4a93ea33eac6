from typing import TYPE_CHECKING, Annotated

import typer

from reachnet_cli.options import Json
from reachnet_cli.terminal import show, show_json, show_table, tell

if TYPE_CHECKING:
    from pydantic import BaseModel

    from reachnet.contracts.operating import AgentEntry
    from reachnet_cli.connection import Connection

app = typer.Typer(help="The agents that the coordinator knows.", no_args_is_help=True)


def _option(metavar: str, text: str) -> object:
    return typer.Option(metavar=metavar, help=text, show_default=False)


@app.command("list")
def list_agents(as_json: Json = False) -> None:
    """List agents, with their skills, health and record."""
    from reachnet.contracts.operating import AgentEntry
    from reachnet_cli.network import on_network

    async def work(connection: "Connection") -> list[AgentEntry]:
        from reachnet_cli.registering import scan_folder

        await scan_folder(connection)
        return await connection.operate("GET", "/agents", list[AgentEntry])

    _show_all(on_network(work), as_json)


@app.command("show")
def show_agent(name: str, as_json: Json = False) -> None:
    """Show one agent, a card that waits for review, and how each of its nodes has been doing."""
    from reachnet.contracts.operating import AgentDetails
    from reachnet.nodes.health import NodeStatistics
    from reachnet_cli.granting import describe_grants
    from reachnet_cli.network import on_network
    from reachnet_cli.registering import describe_record, path_of, tell_standing

    async def work(connection: "Connection") -> tuple[AgentDetails, list[NodeStatistics]]:
        entry = await connection.operate("GET", path_of(name), AgentDetails)
        if not (entry.local and entry.healthy and (await connection.caller()).may("admin")):
            return entry, []
        return entry, await connection.operate("GET", "/nodes", list[NodeStatistics], agent=name)

    agent, nodes = on_network(work)
    if as_json:
        return show_json(agent.model_dump() | {"nodes": [node.model_dump() for node in nodes]})
    show(f"{agent.name} at {agent.url} ({'healthy' if agent.healthy else 'unhealthy'})")
    show(f"{agent.description}\nSkills: {', '.join(agent.skills)}\n")
    show(describe_record(agent))
    if not agent.local:
        if not agent.withheld:
            show(f"{describe_grants(agent)}\nCard: {agent.source or 'posted'}")
        show(f"Signed by: {agent.signed_by or 'no known key'}")
        if credential := agent.credential:
            show(f"Credential: {credential.kind} in {credential.variable}, for {credential.origin}")
    tell_standing(agent)
    columns = ["node", "calls", "success", "median s", "tokens", "last error"]
    rows = (
        [
            node.node,
            node.calls,
            f"{node.success_rate:.0%}",
            f"{node.median_seconds:.3f}",
            node.tokens,
            "".join(node.recent_errors[-1:]),
        ]
        for node in nodes
    )
    return show_table(columns, rows) if agent.local else None


@app.command()
def add(
    source: Annotated[str, typer.Argument(metavar="URL|FILE", help="An agent, or its card.")],
    name: Annotated[str, _option("TEXT", "In place of the card's name.")] = "",
    at: Annotated[str, _option("ADDRESS", "Call it here, whatever its card says.")] = "",
    as_json: Json = False,
) -> None:
    """Register an A2A agent. Agents on this home are found without this."""
    from reachnet_cli.registering import registration_of

    _change("POST", "/agents", registration_of(source, name, at), "Registered {}.", as_json)


@app.command()
def refresh(name: Annotated[str | None, typer.Argument()] = None, as_json: Json = False) -> None:
    """Read one agent's card again, or all cards."""
    from reachnet_cli.network import on_network
    from reachnet_cli.registering import refresh_agents

    _show_all(on_network(lambda connection: refresh_agents(connection, name)), as_json)


@app.command()
def accept(
    name: str,
    change: Annotated[str, typer.Argument(metavar="ID", help="As `show` prints it.")],
    as_json: Json = False,
) -> None:
    """Put a changed card that is held for review into use."""
    from reachnet.contracts.operating import Acceptance
    from reachnet_cli.registering import path_of

    _change("POST", path_of(name, "/accept"), Acceptance(id=change), "{} is updated.", as_json)


@app.command()
def auth(
    name: str,
    bearer: Annotated[str, _option("VARIABLE", "Holds a bearer token.")] = "",
    api_key: Annotated[str, _option("VARIABLE", "Holds an API key.")] = "",
    header: Annotated[str, _option("TEXT", "The API key's header, if not the card's.")] = "",
    client_secret: Annotated[str, _option("VARIABLE", "Holds an OAuth2 client secret.")] = "",
    client_id: Annotated[str, _option("TEXT", "For OAuth2.")] = "",
    token_url: Annotated[str, _option("URL", "For OAuth2.")] = "",
    scope: Annotated[str, _option("TEXT", "For OAuth2, with spaces between scopes.")] = "",
    allow_http: Annotated[bool, typer.Option("--allow-http", help="Even without TLS.")] = False,
    none: Annotated[bool, typer.Option("--none", help="Forget its credential.")] = False,
    as_json: Json = False,
) -> None:
    """Name the environment variable that holds an agent's credential."""
    from reachnet_cli.registering import credential_of, path_of

    variables = {"bearer": bearer, "api_key": api_key, "oauth2": client_secret}
    oauth2 = {"client_id": client_id, "token_url": token_url, "scope": scope}
    choice = credential_of(variables, none, header, oauth2, allow_http)
    done = "{} has no credential." if none else "{} has its credential."
    _change("PUT", path_of(name, "/credential"), choice, done, as_json)


Roles = Annotated[list[str] | None, _option("ROLE", "research, writing or qa. Repeatable.")]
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


@app.command()
def grant(
    name: str,
    role: Roles = None,
    collection: Collections = None,
    attachments: Attachments = False,
    as_json: Json = False,
) -> None:
    """Let a third party take a role in goals that read these sources."""
    from reachnet_cli.granting import change_of
    from reachnet_cli.registering import path_of

    change = change_of(role or [], collection or [], attachments, must_exist=True)
    _change("POST", path_of(name, "/grant"), change, "{} is updated.", as_json)


@app.command()
def revoke(
    name: str,
    role: Roles = None,
    collection: Collections = None,
    attachments: Attachments = False,
    as_json: Json = False,
) -> None:
    """Take back some sources, whole roles, or with no option every grant."""
    from reachnet_cli.granting import change_of
    from reachnet_cli.registering import path_of

    change = change_of(role or [], collection or [], attachments, must_exist=False)
    _change("POST", path_of(name, "/revoke"), change, "{} is updated.", as_json)


@app.command()
def remove(name: str) -> None:
    """Forget an agent."""
    from reachnet_cli.network import ask
    from reachnet_cli.registering import path_of

    ask("DELETE", path_of(name), dict)
    tell(f"Removed {name}.")


def _change(method: str, path: str, body: "BaseModel", done: str, as_json: bool) -> None:
    from reachnet.contracts.operating import AgentEntry
    from reachnet_cli.granting import describe_grants
    from reachnet_cli.network import ask
    from reachnet_cli.registering import tell_standing

    agent = ask(method, path, AgentEntry, body)
    if as_json:
        show_json(agent.model_dump())
    tell(done.format(agent.name))
    if path.endswith(("/grant", "/revoke", "/accept")):
        tell(describe_grants(agent))
    tell_standing(agent)


def _show_all(agents: "list[AgentEntry]", as_json: bool) -> None:
    from reachnet_cli.registering import show_agents

    return show_json([agent.model_dump() for agent in agents]) if as_json else show_agents(agents)
