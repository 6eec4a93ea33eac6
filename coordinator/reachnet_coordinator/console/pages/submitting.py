"""The first page, and the goals that are sent from it."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from a2a.types import ListTasksRequest, Role
from starlette.responses import Response

from reachnet.a2a.content import Content, File
from reachnet.a2a.tasks import new_message
from reachnet.contracts.base import canonical_json, sha256
from reachnet.contracts.collection import DEFAULT_COLLECTION
from reachnet.contracts.goal import GoalRequest
from reachnet.contracts.report import Format
from reachnet.reports.formats import require_publishable
from reachnet_coordinator.console.pages.history import entries_of
from reachnet_coordinator.console.visit import Visit

_RECENT = 6


async def home(visit: Visit) -> Response:
    caller, runtime = visit.caller, visit.backstage.runtime
    if not caller.may("submit"):
        return visit.go("approvals" if caller.may("approve") else "agents")
    catalog = runtime.collections.catalog
    names = [*([DEFAULT_COLLECTION] if catalog.defaults else []), *catalog.named]
    recent = await visit.backstage.tasks.page(ListTasksRequest(page_size=_RECENT), caller.user)
    return await visit.show(
        "home",
        collections=[name for name in dict.fromkeys(names) if caller.may_read(name)],
        formats=get_args(Format),
        channels={n: c.kind for n, c in runtime.settings.channels.items() if c.serves(caller.user)},
        limits=runtime.settings.limits,
        entries=entries_of(recent.tasks),
    )


async def submit(visit: Visit) -> Response:
    files = await visit.uploads("files")
    if twice := [name for name, count in Counter(f.name for f in files).items() if count > 1]:
        raise visit.refuse(400, "same_name", name=twice[0])
    request = GoalRequest(
        collections=visit.chosen("collections"),
        formats=[each for each in get_args(Format) if each in visit.chosen("formats")],
        to=visit.chosen("to"),
        web=bool(visit.typed("web")),
    )
    await require_publishable(request.formats, visit.typed("goal"), None)
    return await send_goal(visit, request, files)


async def send_goal(visit: Visit, request: GoalRequest, files: Sequence[File] = ()) -> Response:
    text, most = visit.typed("goal"), visit.backstage.runtime.settings.limits.goal_characters
    if not 0 < len(text) <= most:
        raise visit.refuse(400, "goal_length", most=most)
    return await send_content(visit, Content.of(request, text, files))


async def send_content(visit: Visit, content: Content) -> Response:
    # A form that is sent twice makes one goal, unless it was changed in between.
    attached = [sha256(file.content) + file.name for file in content.files]
    nonce = visit.typed("nonce")
    key = nonce and sha256(canonical_json([nonce, content.text, content.data, *attached]))
    task = await visit.services.send(new_message(content, Role.ROLE_USER, key=key))
    return visit.go(f"goals/{task.id}")
