import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from reachnet_cli.options import Json, LaterOut
from reachnet_cli.terminal import show, show_json, tell

if TYPE_CHECKING:
    from reachnet.contracts.operating import Approval
    from reachnet_cli.connection import Connection

app = typer.Typer(help="Dangerous calls that wait for your decision.", no_args_is_help=True)

ApprovalId = Annotated[str, typer.Argument(metavar="ID")]


@app.command("list")
def list_approvals(as_json: Json = False) -> None:
    """List pending approvals, with the exact arguments of each call."""
    from reachnet.contracts.delivery import Consignment
    from reachnet.contracts.operating import Approval
    from reachnet_cli.network import ask

    pending = ask("GET", "/approvals", list[Approval])
    if as_json:
        show_json([_as_json(approval) for approval in pending])
        return
    for approval in pending:
        if consignment := Consignment.of(approval.arguments):
            show(f"{approval.id}  {approval.agent} sends this through {approval.node}")
            show(consignment.shown("en"))
        else:
            show(f"{approval.id}  {approval.agent} runs {approval.node} with {approval.arguments}")
        if approval.recalled:
            show(f"    Taken from an earlier request: {', '.join(approval.recalled)}.")
        if approval.unheeded:
            show(f"    It ignores this part of the request: {'; '.join(approval.unheeded)}.")
        if approval.in_doubt:
            show("    It may already have taken effect, before an interruption or a restore.")
        expires = f"{approval.expires:%Y-%m-%d %H:%M} UTC"
        show(f"    Task {approval.task} of {approval.user}; expires {expires}.")
    if not pending:
        tell("Nothing waits for approval.")


@app.command()
def approve(approval_id: ApprovalId, out: LaterOut = None, as_json: Json = False) -> None:
    """Let the call run, once, and follow its goal on."""
    raise typer.Exit(_decide(approval_id, "approved", out, as_json))


@app.command()
def reject(approval_id: ApprovalId, out: LaterOut = None, as_json: Json = False) -> None:
    """Refuse the call, and follow its goal on."""
    code = _decide(approval_id, "rejected", out, as_json)
    # That the goal then fails is what was asked for.
    raise typer.Exit(0 if code == 1 else code)


def _as_json(approval: "Approval") -> dict[str, object]:
    return approval.model_dump(mode="json") | {"arguments": json.loads(approval.arguments)}


def _decide(
    approval_id: str, decision: Literal["approved", "rejected"], out: Path | None, as_json: bool
) -> int:
    from reachnet.home import COORDINATOR
    from reachnet_cli.network import on_network

    async def work(connection: "Connection") -> int:
        from reachnet_cli.attending import decide, resumed, tell_decision
        from reachnet_cli.calling import follow_call
        from reachnet_cli.goals import follow_goal

        approval = await decide(connection, approval_id, decision)
        caller = await connection.caller()
        if caller.user != approval.user or not caller.may("submit"):
            # The task is for its own user to follow.
            tell(f"{decision.capitalize()} {approval.node} for {approval.user}.")
            if as_json:
                show_json(_as_json(approval))
            return 0
        peer = await connection.local(approval.holder)
        task = await resumed(connection, peer, approval)
        tell_decision(approval, task)
        if approval.holder == COORDINATOR:
            return await follow_goal(connection, task, out, as_json)
        return await follow_call(connection, peer, task, out, as_json)

    return on_network(work, continues=approval_id)
