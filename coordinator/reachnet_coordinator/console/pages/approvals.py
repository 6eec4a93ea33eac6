"""Calls that wait for a decision, each with exactly what would be done."""

import json
from dataclasses import dataclass

from starlette.responses import Response

from reachnet.channels.naming import outgoing_of
from reachnet.contracts.delivery import Consignment
from reachnet.contracts.operating import Approval, Choice
from reachnet.home import COORDINATOR
from reachnet_coordinator.console.protection import download
from reachnet_coordinator.console.rendering import pretty
from reachnet_coordinator.console.services import segment
from reachnet_coordinator.console.visit import Visit

_PAGE_SIZE = 20


@dataclass(frozen=True)
class Proposal:
    approval: Approval

    @property
    def is_of_goal(self) -> bool:
        return self.approval.holder == COORDINATOR

    @property
    def consignment(self) -> Consignment | None:
        return Consignment.of(self.approval.arguments)

    @property
    def fields(self) -> list[tuple[str, str]]:
        """Text as its reader would get it, and any other value as JSON."""
        arguments = json.loads(self.approval.arguments)
        named = arguments.items() if isinstance(arguments, dict) else [("", arguments)]
        return [(name, each if isinstance(each, str) else pretty(each)) for name, each in named]


async def pending(visit: Visit) -> list[Proposal]:
    return list(map(Proposal, await visit.services.ask("GET", "/approvals", list[Approval])))


async def listing(visit: Visit) -> Response:
    proposals, end = await pending(visit), visit.page_number * _PAGE_SIZE
    shown = proposals[end - _PAGE_SIZE : end]
    return await visit.show("approvals", proposals=shown, has_more=len(proposals) > end)


async def file(visit: Visit) -> Response:
    """An attachment, by the hash that is being approved."""
    sources, name = visit.backstage.runtime.sources, visit.named("name")
    for proposal in await pending(visit):
        if proposal.approval.id == visit.named("id") and (consignment := proposal.consignment):
            hashes = {each.name: each.sha256 for each in consignment.files}
            held = outgoing_of(proposal.approval.user)
            if (content := await sources.get(held, name, hashes.get(name, ""))) is not None:
                return download(name, content)
    raise visit.refuse(404, "no_page")


async def decide(visit: Visit) -> Response:
    # The id is a hash of the call, so a decision cannot fall on other content than was shown.
    if (decision := visit.typed("decision")) not in ("approved", "rejected"):
        raise visit.refuse(400, "unreadable_form")
    choice = Choice.model_validate({"decision": decision})
    await visit.services.tell("POST", f"/approvals/{segment(visit.named('id'))}", choice)
    return visit.go(f"{visit.back.partition('?')[0] or 'approvals'}?done={decision}")
