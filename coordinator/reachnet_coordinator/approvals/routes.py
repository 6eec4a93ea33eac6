"""The routes that list approvals and take decisions."""

from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import guarded_route, read_body
from reachnet.contracts.operating import Choice
from reachnet_coordinator.approvals.desk import ApprovalDesk


def approval_routes(desk: ApprovalDesk) -> list[Route]:
    async def list_pending(request: Request) -> object:
        return await desk.pending(request.auth)

    async def announce(_: Request) -> object:
        await desk.announce()
        return {}

    async def decide(request: Request) -> object:
        choice = await read_body(request, Choice)
        return await desk.decide(request.path_params["id"], choice.decision, request.auth)

    return [
        guarded_route("GET", "/approvals", "approve", list_pending),
        guarded_route("POST", "/approvals/{id:path}", "approve", decide),
        guarded_route("POST", "/approvals:announce", ("submit", "approve"), announce),
    ]
