"""The registry: each agent's health and card, and the statistics of its nodes."""

from starlette.responses import Response

from reachnet.a2a.parsing import card_fields
from reachnet.contracts.operating import (
    Acceptance,
    AgentDetails,
    AgentEntry,
    Registration,
    SkippedCard,
)
from reachnet.nodes.health import NodeStatistics
from reachnet.text.decoding import decode
from reachnet_coordinator.console.services import Refused, segment
from reachnet_coordinator.console.visit import Visit


async def listing(visit: Visit) -> Response:
    agents = await visit.services.ask("GET", "/agents", list[AgentEntry])
    is_admin = visit.caller.may("admin")
    nodes = await visit.services.ask("GET", "/nodes", list[NodeStatistics]) if is_admin else None
    return await visit.show("agents", agents=agents, nodes=nodes)


async def show(visit: Visit) -> Response:
    agent = await visit.services.ask("GET", _path(visit), AgentDetails)
    has_nodes = agent.local and agent.healthy and visit.caller.may("admin")
    nodes = await visit.backstage.statistics(agent.name, visit.caller) if has_nodes else None
    return await visit.show("agent", agent=agent, nodes=nodes)


async def register(visit: Visit) -> Response:
    url, files = visit.typed("url"), await visit.uploads("card")
    if bool(url) == bool(files):
        raise visit.refuse(400, "url_or_card")
    card = card_fields(decode(files[0].content, files[0].name)) if files else None
    registration = Registration(url=url, card=card, name=visit.typed("name"))
    agent = await visit.services.ask("POST", "/agents", AgentEntry, registration)
    return visit.go(f"agents/{segment(agent.name)}{'' if agent.held else '?done=registered'}")


async def refresh(visit: Visit) -> Response:
    agent = await visit.services.ask("POST", f"{_path(visit)}/refresh", AgentEntry)
    if agent.way == "folder":
        return await _rescan(visit, agent)
    return visit.go(f"{_path(visit)[1:]}{'' if agent.problem else '?done=refreshed'}")


async def _rescan(visit: Visit, agent: AgentEntry) -> Response:
    for skipped in await visit.services.ask("POST", "/agents:scan", list[SkippedCard]):
        if skipped.source == agent.source:
            raise Refused(400, skipped.reason)
    left = await visit.services.ask("GET", "/agents", list[AgentEntry])
    is_kept = any(each.name == agent.name for each in left)
    return visit.go(f"{_path(visit)[1:]}?done=refreshed" if is_kept else "agents?done=removed")


async def accept(visit: Visit) -> Response:
    await visit.services.tell("POST", f"{_path(visit)}/accept", Acceptance(id=visit.typed("held")))
    return visit.go(f"{_path(visit)[1:]}?done=accepted")


async def remove(visit: Visit) -> Response:
    await visit.services.tell("DELETE", _path(visit))
    return visit.go("agents?done=removed")


def _path(visit: Visit) -> str:
    return f"/agents/{segment(visit.named('name'))}"
