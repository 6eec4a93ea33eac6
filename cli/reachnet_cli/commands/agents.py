from typing import TYPE_CHECKING, Annotated

import typer

from reachnet_cli.commands.access import auth, grant, revoke
from reachnet_cli.options import Json, option
from reachnet_cli.terminal import show, show_json, show_table, tell

if TYPE_CHECKING:
    from reachnet.contracts.operating import AgentEntry
    from reachnet_cli.connection import Connection

app = typer.Typer(help="The agents that the coordinator knows.", no_args_is_help=True)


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
    name: Annotated[str, option("TEXT", "In place of the card's name.")] = "",
    at: Annotated[str, option("ADDRESS", "Call it here, whatever its card says.")] = "",
    as_json: Json = False,
) -> None:
    """Register an A2A agent. Agents on this home are found without this."""
    from reachnet_cli.registering import change_agent, registration_of

    change_agent("POST", "/agents", registration_of(source, name, at), "Registered {}.", as_json)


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
    from reachnet_cli.registering import change_agent, path_of

    change_agent("POST", path_of(name, "/accept"), Acceptance(id=change), "{} is updated.", as_json)


app.command()(auth)
app.command()(grant)
app.command()(revoke)


@app.command()
def remove(name: str) -> None:
    """Forget an agent."""
    from reachnet_cli.network import ask
    from reachnet_cli.registering import path_of

    ask("DELETE", path_of(name), dict)
    tell(f"Removed {name}.")


def _show_all(agents: "list[AgentEntry]", as_json: bool) -> None:
    from reachnet_cli.registering import show_agents

    return show_json([agent.model_dump() for agent in agents]) if as_json else show_agents(agents)
