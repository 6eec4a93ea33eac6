"""`reach eval drafts` and `add`: make cases of goals."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reachnet.errors import UsageError
from reachnet_cli.options import Docs, Json
from reachnet_cli.terminal import show, show_json, show_table, tell

if TYPE_CHECKING:
    from reachnet_cli.connection import Connection

CASES = Path("evals")

Folder = Annotated[Path, typer.Option("--to", metavar="DIR", help="Where cases are kept.")]


def drafts(folder: Folder = CASES, as_json: Json = False) -> None:
    """List the goals that failed or got negative feedback, and are not yet cases."""
    from reachnet_cli.network import on_network

    async def work(connection: "Connection") -> list[dict[str, str]]:
        from reachnet_cli.evaluation.drafts import file_for
        from reachnet_cli.evaluation.history import faulty_goals
        from reachnet_cli.evaluation.redacting import safe_text

        return [
            {"id": g.result.id, "input": safe_text(g.result.goal), "why": safe_text(g.fault)}
            async for g in faulty_goals(connection)
            if not file_for(g.result.id, folder).exists()
        ]

    listed = on_network(work)
    if as_json:
        show_json(listed)
    elif listed:
        rows = ([" ".join(text.split())[:100] for text in draft.values()] for draft in listed)
        show_table(["goal", "input", "why"], rows)
        tell("Keep one with: reach eval add GOAL_ID")
    else:
        tell("There are no drafts.")


def add(
    goal_id: Annotated[str, typer.Argument(metavar="GOAL_ID")],
    folder: Folder = CASES,
    agent: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="The agent.toml of its worker.")
    ] = None,
    docs: Docs = None,
    as_json: Json = False,
) -> None:
    """Keep a goal as a case, with its secrets redacted."""
    from reachnet_cli.documents import readable_paths
    from reachnet_cli.network import on_network

    stated = readable_paths(docs)

    async def work(connection: "Connection") -> Path:
        from reachnet.contracts.collection import READER
        from reachnet.identity.tokens import caller_token, operator_token
        from reachnet_cli.evaluation import history, saving
        from reachnet_cli.evaluation.drafts import case_file, file_for
        from reachnet_cli.evaluation.suites import agent_file

        goals = await history.conversation_up_to(connection, goal_id)
        if (path := file_for(goals[-1].result.id, folder)).exists():
            raise UsageError(f"{path} already keeps that goal. Edit it, or delete it first.")
        agents = history.agent_files(goals, [agent_file(each) for each in agent or []])
        if connection.is_away(READER) and not (stated or all(goal.workers for goal in goals)):
            raise UsageError(
                "The goal's documents are on another machine. Name a copy with --docs."
            )
        sources = stated or await history.sources_of(connection, goals)
        secrets = ((caller_token if connection.remote else operator_token)(connection.home),)
        saving.save(path, case_file(goals, agents, sources, folder, secrets).encode())
        return path

    path = on_network(work)
    if as_json:
        return show_json({"id": goal_id, "file": str(path)})
    show(str(path))
    return tell("Read it before you commit it, and add what a right run does.")
