"""An agent as the operator sees it: whether it answers now, and what stands in its way."""

import httpx
from google.protobuf.json_format import MessageToDict

from reachnet.a2a.addresses import origin
from reachnet.a2a.client import AgentClient
from reachnet.a2a.credentials import read_secret, require_origin
from reachnet.a2a.failures import failures_of
from reachnet.a2a.fetching import Fetched, fetch_card
from reachnet.a2a.serving.gate import HEALTH_PATH
from reachnet.contracts.operating import AgentDetails, AgentEntry
from reachnet.errors import ReachError
from reachnet_coordinator.registry.known import KnownAgent
from reachnet_coordinator.registry.replicas import PROBE_SECONDS, replicas_of
from reachnet_coordinator.registry.roster import Registry


async def entry_of(agent: KnownAgent, registry: Registry, client: AgentClient) -> AgentEntry:
    fault = ""
    try:
        registry.require_running(agent)
        await _probe(agent, client)
        if credential := agent.credential:
            require_origin(credential, agent.url)
            read_secret(credential.variable)
    except ReachError as error:
        fault = str(error)
    entry = AgentEntry(
        **dict(await registry.records.of(agent.name)),
        name=agent.name,
        url=agent.url,
        description=agent.card.description,
        skills=agent.skills,
        healthy=not fault,
        local=agent.local,
        problem=fault,
        replicas=await replicas_of(agent, registry.home, client),
    )
    if not (enrolment := agent.enrolment):
        return entry
    vouched = enrolment.signed_by in registry.keyring.keys and not agent.barred
    return entry.model_copy(
        update={
            "way": enrolment.way,
            "source": enrolment.source,
            "problem": fault or enrolment.problem or registry.shadowing(agent),
            "signed_by": enrolment.signed_by if vouched else None,
            "credential": enrolment.credential,
            "held": enrolment.held,
            "grants": enrolment.grants,
        }
    )


def details_of(agent: KnownAgent, entry: AgentEntry) -> AgentDetails:
    return AgentDetails(**dict(entry), card=MessageToDict(agent.card), barred=bool(agent.barred))


async def _probe(agent: KnownAgent, client: AgentClient) -> None:
    http, enrolment = client.http(agent.url), agent.enrolment
    if enrolment and enrolment.way == "url" and origin(enrolment.source) == origin(agent.url):
        held = Fetched(enrolment.text, enrolment.etag)
        await fetch_card(http, agent.name, enrolment.source, held, PROBE_SECONDS)
        return
    # It may serve no card, and then even a refusal shows that it is there.
    url = agent.url + HEALTH_PATH if agent.local else agent.url
    with failures_of(agent.name, agent.url):
        async with http.stream("GET", url, timeout=PROBE_SECONDS, follow_redirects=False) as reply:
            if reply.is_server_error and reply.status_code != httpx.codes.NOT_IMPLEMENTED:
                reply.raise_for_status()
