"""`reach mcp`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reachnet.errors import UsageError
from reachnet_cli.options import Docs, Web

if TYPE_CHECKING:
    from reachnet_cli.connection import Connection


def mcp(
    docs: Docs = None,
    web: Web = False,
    worker: Annotated[
        Path | None, typer.Option(metavar="AGENT.toml", help="Offer this worker's public skills.")
    ] = None,
    skill: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this skill of it. Repeatable.")
    ] = None,
    delegate: Annotated[
        bool, typer.Option("--delegate", help="Let goals go to any agent of the network.")
    ] = False,
) -> None:
    """Serve goals, search, verification and skills to an MCP client, over stdio."""
    from reachnet.home import Home
    from reachnet.mcp import require_mcp
    from reachnet.skills.equipment import Equipment
    from reachnet_cli.documents import readable_paths
    from reachnet_cli.launcher.leasing import leased
    from reachnet_cli.network import connected
    from reachnet_cli.remote import stated_remote

    require_mcp()
    if skill and not worker:
        raise UsageError("--skill needs --worker AGENT.toml, which says what the skill may touch.")
    remote = stated_remote()
    home, sources = Home.locate(), readable_paths(docs)
    equipment = Equipment.read(worker) if worker else None

    async def work(connection: "Connection") -> None:
        from contextlib import AsyncExitStack

        from reachnet_cli.workbench.access import Access
        from reachnet_cli.workbench.documents import Allowance, Documents
        from reachnet_cli.workbench.server import serve_tools
        from reachnet_cli.workbench.tasks import Tasks

        tasks, access = Tasks(connection), Access(connection, lease, sources)
        documents = Documents(connection, access, Allowance(sources, web, delegate), tasks)
        tools = documents.tools() + tasks.tools()
        async with AsyncExitStack() as stack:
            stack.push_async_callback(access.close)
            if equipment:
                from reachnet_cli.workbench.skills import Skills

                skills = Skills(connection, access, equipment, skill or [], tasks)
                stack.push_async_callback(skills.close)
                tools += skills.tools()
            await serve_tools(tools)

    with nullcontext() if remote else leased(home) as lease:
        connected(home, work, remote)
