"""`reach route`: which skill a request goes to."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reachnet.errors import UsageError
from reachnet_cli import options
from reachnet_cli.commands.skills import Folder, folder_or_default
from reachnet_cli.terminal import show, show_json

if TYPE_CHECKING:
    from reachnet.routing.candidate import Candidate, Route
    from reachnet.settings import Rule

NAME = "route"


def route(
    request: Annotated[str | None, typer.Argument(help="What someone asks for.")] = None,
    skills: Folder = None,
    batch: options.Batch = None,
    as_json: options.Json = False,
) -> None:
    """Show which skill a request goes to. Nothing is run."""
    import asyncio

    from reachnet_cli.inputs import read_inputs

    requests = read_inputs(request, batch, "request")
    asyncio.run(_route_each(requests, _candidates(folder_or_default(skills)), as_json))


def _candidates(folder: Path) -> list["Candidate"]:
    from reachnet.routing.candidate import Candidate
    from reachnet.skills.loading import read_definitions

    public = [each for each in read_definitions(folder) if each.visibility == "public"]
    if not public:
        raise UsageError(f"{folder} has no public skills. Start one with: reach skills new NAME")
    return [Candidate.of(definition) for definition in public]


async def _route_each(requests: list[str], candidates: list["Candidate"], as_json: bool) -> None:
    from uuid import uuid4

    from reachnet.settings import load_settings

    settings = load_settings()
    await _warm_up(requests[0], candidates, settings.routing.rules)

    from reachnet.home import Home
    from reachnet.identity.caller import Caller
    from reachnet.models.chat import ChatModel
    from reachnet.nodes.context import CallContext, Meter
    from reachnet.routing.picker import ModelPicker
    from reachnet.routing.router import Router
    from reachnet.runtime import Runtime

    home = Home.locate()
    with closing(Runtime(NAME, home, settings)) as runtime:
        chat = ChatModel.configured(runtime, settings.model_for(NAME))
        router = Router(runtime, settings.routing.rules, ModelPicker(chat) if chat else None)
        for request in requests:
            context = CallContext(uuid4().hex, Caller(), Meter(settings.limits.budget))
            chosen = await router.route(request, candidates, context, "route")
            if as_json:
                show_json(chosen.model_dump() | {"skipped": []})
            else:
                show(_in_words(chosen))


async def _warm_up(request: str, candidates: list["Candidate"], rules: list["Rule"]) -> None:
    """Encoders load outside the interpreter's lock, so the stores are imported meanwhile."""
    import asyncio
    from importlib import import_module

    from reachnet.routing.router import choose

    import_module("reachnet.routing.classifier")  # First, or they would begin to load too late.
    importing = asyncio.to_thread(import_module, "reachnet.models.chat")
    await asyncio.gather(choose(request, candidates, rules, None), importing)


def _in_words(chosen: "Route") -> str:
    line = f"{chosen.node or 'Nothing fits'} (confidence {chosen.confidence:.2f}, by {chosen.by})"
    return f"{line}; close: {', '.join(chosen.rivals)}" if chosen.rivals else line
