from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import urlencode

import typer

from reachnet_cli.options import Json
from reachnet_cli.terminal import show, show_json, show_table, tell

if TYPE_CHECKING:
    from reachnet.contracts.memory import Memory

app = typer.Typer(help="What the network remembers of you.", no_args_is_help=True)

MemoryId = Annotated[str, typer.Argument(metavar="ID")]
Tier = Annotated[Literal["scene", "long_term"] | None, typer.Option(help="Only this tier.")]


@app.command("list")
def list_memories(
    tier: Tier = None,
    search: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Those in use that bear on this, best first.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, max=1000, help="At most so many.")] = None,
    as_json: Json = False,
) -> None:
    """List your memories, newest first."""
    from reachnet.contracts.memory import Memory, Recall
    from reachnet_cli.inputs import require_text
    from reachnet_cli.network import ask
    from reachnet_cli.remembering import status_of

    if search is None:
        query = urlencode({k: v for k, v in {"tier": tier, "limit": limit}.items() if v})
        memories = ask("GET", f"/memory?{query}", list[Memory])
    else:
        recall = Recall(query=require_text(search, "search"), limit=limit or 10, characters=10**7)
        recall = recall.model_copy(update={"tiers": [tier]}) if tier else recall
        memories = ask("POST", "/memory/search", list[Memory], recall)
    if as_json:
        return show_json([memory.model_dump(mode="json") for memory in memories])
    if not memories:
        return tell("No memories.")
    rows = (
        [m.id, m.tier, status_of(m), f"{m.created:%Y-%m-%d}", " ".join(m.text.split())[:100]]
        for m in memories
    )
    return show_table(["id", "tier", "status", "created", "memory"], rows)


@app.command("show")
def show_memory(memory_id: MemoryId, as_json: Json = False) -> None:
    """Show a memory, with the footprint behind its rules."""
    from reachnet.contracts.memory import Memory
    from reachnet_cli.network import ask
    from reachnet_cli.remembering import path_of

    _present(ask("GET", path_of("memory", memory_id), Memory), as_json)


@app.command()
def approve(memory_id: MemoryId, as_json: Json = False) -> None:
    """Put a memory in use, with all of its rules."""
    _review(memory_id, "approved", as_json)


@app.command()
def reject(memory_id: MemoryId, as_json: Json = False) -> None:
    """Take a memory out of use, and keep its facts."""
    _review(memory_id, "rejected", as_json)


@app.command()
def derive(memory_id: MemoryId, as_json: Json = False) -> None:
    """Derive a footprint's rules again from its facts, as after an upgrade."""
    from reachnet.contracts.memory import Memory
    from reachnet_cli.network import ask
    from reachnet_cli.remembering import path_of

    _present(ask("POST", f"{path_of('memory', memory_id)}/derive", Memory), as_json)


@app.command()
def forget(
    memory_id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Forget all of yours.")] = False,
    as_json: Json = False,
) -> None:
    """Delete a memory for good."""
    from reachnet.contracts.memory import Forgotten
    from reachnet.errors import UsageError
    from reachnet_cli.network import ask
    from reachnet_cli.remembering import path_of

    if everything == (memory_id is not None):
        raise UsageError("Give either a memory's id or --all.")
    gone = ask(
        "DELETE", "/memory" if memory_id is None else path_of("memory", memory_id), Forgotten
    )
    if as_json:
        show_json(gone.model_dump(mode="json"))
    tell(f"Forgot {memory_id}." if memory_id else f"Forgot all memories ({len(gone.forgotten)}).")


@app.command()
def export(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, and not to stdout.")
    ] = None,
    _: Annotated[bool, typer.Option("--json", help="It is always JSON.")] = False,
) -> None:
    """Give all your memories as a JSON array."""
    from reachnet.contracts.memory import Memory
    from reachnet_cli.network import ask
    from reachnet_cli.remembering import save

    memories = [memory.model_dump(mode="json") for memory in ask("GET", "/memory", list[Memory])]
    if out is None:
        return show_json(memories)
    save(memories, out)
    return tell(f"Wrote {out}.")


def _review(memory_id: str, status: Literal["approved", "rejected"], as_json: bool) -> None:
    from reachnet.contracts.memory import Memory, Review
    from reachnet_cli.network import ask
    from reachnet_cli.remembering import path_of

    path = f"{path_of('memory', memory_id)}/review"
    _present(ask("POST", path, Memory, Review(status=status)), as_json)


def _present(memory: "Memory", as_json: bool) -> None:
    from reachnet_cli.remembering import lines_of

    if as_json:
        show_json(memory.model_dump(mode="json"))
    else:
        show("\n".join(f"{label + ':':<12}{text}" for label, text in lines_of(memory) if text))
