"""`reach audit`: read, verify, replay and prune the audit log. None of it starts the network."""

from pathlib import Path
from typing import Annotated

import typer

from reachnet.errors import UsageError
from reachnet_cli import options
from reachnet_cli.terminal import show, show_json, tell

app = typer.Typer(invoke_without_command=True, subcommand_metavar="[COMMAND [ARGS]...]")

_MAX_PROBLEMS_SHOWN = 50


@app.callback()
def audit(
    context: typer.Context,
    goal: Annotated[
        str | None,
        typer.Option(metavar="ID", help="A goal, or a task of an agent called directly."),
    ] = None,
    limit: Annotated[
        int,
        typer.Option(min=1, max=100_000, help="Without --goal: how many of the newest records."),
    ] = 50,
    as_json: Annotated[bool, typer.Option("--json", help="Print one record a line.")] = False,
) -> None:
    """Show a goal's timeline, or verify, replay or prune the audit log."""
    if context.invoked_subcommand:
        if goal is not None or as_json:
            raise UsageError(
                f"Give options after the command: reach audit {context.invoked_subcommand} --help."
            )
        return
    from reachnet_cli.auditing import open_log
    from reachnet_cli.timeline import heading, timeline

    records = open_log().latest(limit) if goal is None else open_log().of_goal(goal)
    if as_json:
        for record in records:
            show_json(record.model_dump(mode="json"))
    elif records:
        show("\n".join([*([heading(records)] if goal else []), *timeline(records)]))
    else:
        tell("The audit log is empty.")


@app.command()
def verify(as_json: options.Json = False) -> None:
    """Check every record against the hash chain, in the tables and the files. Exit 1 on a fault."""
    from reachnet_cli.auditing import open_log

    reports = open_log().verify()
    problems = [problem for report in reports for problem in report.problems]
    records = sum(report.records for report in reports)
    if as_json:
        found = [{**each.model_dump(), "message": str(each)} for each in problems]
        chains = [report.model_dump(exclude={"problems"}) for report in reports]
        show_json({"ok": not problems, "records": records, "problems": found, "chains": chains})
    elif problems:
        show("\n".join(map(str, problems[:_MAX_PROBLEMS_SHOWN])))
        more = " --json lists them all." if len(problems) > _MAX_PROBLEMS_SHOWN else ""
        tell(f"The audit log is not intact. Faults: {len(problems)}.{more}")
    else:
        show(f"The audit log is intact. Records: {records:,}. Chains: {len(reports)}.")
    if problems:
        raise typer.Exit(1)


@app.command()
def replay(
    goal: Annotated[str, typer.Argument(metavar="ID", help="The goal.")],
    standards: Annotated[
        Path | None, typer.Option(metavar="FILE", help="In place of those that the goal came with.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if a decision differs.")] = False,
    as_json: options.Json = False,
) -> None:
    """Make a goal's decisions again by today's rules, on its recorded results. Nothing is run."""
    from reachnet_cli.auditing import open_log
    from reachnet_cli.requirements import read_standards

    amendments = read_standards(standards) if standards else None
    result = open_log().replay(goal, amendments)
    count, differences = len(result.decisions), result.differences
    if as_json:
        listed = [each.model_dump() for each in differences]
        show_json(
            {
                "id": goal.strip(),
                "decisions": count,
                "differences": listed,
                "notes": result.notes,
            }
        )
    else:
        for each in differences:
            show(f"{each.kind} {each.subject}\n  then: {each.then}\n  now:  {each.now}")
        summary = f"Differences: {len(differences)}." if differences else "No differences."
        show("\n".join([*result.notes, f"Decisions replayed: {count}. {summary}"]))
    if check and differences:
        raise typer.Exit(1)


@app.command()
def prune(
    keep_days: Annotated[
        int,
        typer.Option(min=0, max=36_500, metavar="N", help="Keep the records of the last N days."),
    ],
    as_json: options.Json = False,
) -> None:
    """Delete older records from the tables and the files. What is left still verifies."""
    from reachnet_cli.auditing import open_log

    counts = open_log().prune(keep_days)
    if as_json:
        show_json({"pruned": counts})
    else:
        show(f"Records pruned: {sum(counts.values()):,}.")
