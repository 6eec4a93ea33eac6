"""This network's processes, and the agents that are registered with it."""

import asyncio
import os

import httpx
from sqlalchemy import column, inspect, select, table

from reachnet.a2a.client import AgentClient
from reachnet.errors import ReachError
from reachnet.home import BUILT_IN_NAMES, COORDINATOR, Home
from reachnet.identity.caller import Caller
from reachnet.identity.tokens import TOKEN_VARIABLE
from reachnet.outbound import OutboundPolicy, outbound_client
from reachnet.store.place import stores_on
from reachnet.upkeep.stores import GOALS, NETWORK
from reachnet_cli.connection import Connection
from reachnet_cli.doctor.findings import PROBE_SECONDS, Finding, broken, ok, warning
from reachnet_cli.doctor.stores import reading
from reachnet_cli.remote import stated_remote

_KNOWN = table("known_agent", *map(column, ("name", "url", "enrolment")))
_SILENCE = (ReachError, httpx.HTTPError, TimeoutError)


def running_on(home: Home) -> dict[str, str]:
    """To ask a home that has never served would set it up."""
    own = home.own_addresses() if home.has_served else {}
    return dict(_on_other_homes(home)) | own


def _on_other_homes(home: Home) -> list[tuple[str, str]]:
    return [(each.name, each.url) for each in home.others()] if NETWORK in stores_on(home) else []


async def network_elsewhere(home: Home) -> Finding:
    """The one at `REACH_URL`, which commands use in place of this home's."""
    fix = f"Correct REACH_URL and {TOKEN_VARIABLE}, or start that network."
    try:
        connection = Connection(home, remote=stated_remote())
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                caller = await connection.operate("GET", "/caller", Caller)
        finally:
            await connection.client.close()
    except _SILENCE as error:
        return broken("REACH_URL", str(error) or "The network does not answer in time.", fix)
    return ok("REACH_URL", f"The network answers, and accepts the token of {caller.user}.")


async def agents(home: Home, running: dict[str, str], offline: bool) -> list[Finding]:
    known = await asyncio.to_thread(_known, home)
    client = AgentClient()
    others = await asyncio.to_thread(_on_other_homes, home)
    replicas = dict.fromkeys([*running.items(), *others])
    probes = [_own(client, name, url) for name, url in replicas]
    probes += [_registered(name, url) for name, url in known.items() if url and not offline]
    try:
        findings = list(await asyncio.gather(*probes))
        if COORDINATOR not in running:
            return [ok("network", "Not running. A command starts it when needed."), *findings]
        findings += await _token(client, home, running[COORDINATOR])
    finally:
        await client.close()
    for name in dict.fromkeys([*BUILT_IN_NAMES, *(name for name, url in known.items() if not url)]):
        if name in BUILT_IN_NAMES and name not in running:
            fix = f"See logs/{name}.log in REACH_HOME, then run `reach serve {name}`."
            findings.append(broken(name, "Not running, while the coordinator is.", fix))
        elif name not in running:
            fix = f"Start it with `reach serve`, or forget it with `reach agents remove {name}`."
            findings.append(warning(name, "This worker is not running.", fix))
    return findings


def _known(home: Home) -> dict[str, str]:
    """Each one's address, if it is a third party."""
    if GOALS not in stores_on(home):
        return {}
    with reading(home, GOALS) as db:
        rows = db.execute(select(_KNOWN)).all() if inspect(db).has_table(_KNOWN.name) else []
    return {name: url if enrolment else "" for name, url, enrolment in rows}


async def _own(client: AgentClient, name: str, url: str) -> Finding:
    try:
        async with asyncio.timeout(PROBE_SECONDS):
            (await client.http(url).get(f"{url}/healthz")).raise_for_status()
    except _SILENCE:
        fix = f"See logs/{name}.log in REACH_HOME, and restart it."
        return broken(name, f"It runs, and does not answer at {url}.", fix)
    return ok(name, f"Answers at {url}.")


async def _registered(name: str, url: str) -> Finding:
    """Any reply shows that it is up. No credential is sent."""
    fix = f"Start it, or forget it with `reach agents remove {name}`."
    card = httpx.URL(url).join("/.well-known/agent-card.json")
    try:
        policy = OutboundPolicy.for_url(url)
        async with asyncio.timeout(PROBE_SECONDS), outbound_client(policy) as client:
            reply = await client.get(card)
    except _SILENCE:
        return broken(name, f"It does not answer at {card.host}.", fix)
    if reply.is_server_error:
        return broken(name, f"It answers with HTTP {reply.status_code}.", fix)
    return ok(name, f"Answers at {card.host}.")


async def _token(client: AgentClient, home: Home, url: str) -> list[Finding]:
    stored = home.root / "token"
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    token = token or (stored.read_text().strip() if stored.exists() else "none")
    try:
        async with asyncio.timeout(PROBE_SECONDS):
            headers = {b"Authorization": b"Bearer " + os.fsencode(token)}
            reply = await client.http(url).get(f"{url}/caller", headers=headers)
    except _SILENCE:
        return []
    if reply.status_code == httpx.codes.UNAUTHORIZED:
        fix = f"Set {TOKEN_VARIABLE} to the one that the network was started with."
        return [broken("token", "The coordinator refuses this command's token.", fix)]
    return [ok("token", "The coordinator accepts it.")]
