"""Talks to the coordinator's registry, and says what it holds."""

import asyncio
import re
import shlex
from pathlib import Path
from urllib.parse import quote

from pydantic import BaseModel, ValidationError

from reachnet.a2a.parsing import MAX_CARD_BYTES, card_fields
from reachnet.contracts.base import explain
from reachnet.contracts.credential import Credential
from reachnet.contracts.operating import AgentEntry, CredentialChoice, Registration, SkippedCard
from reachnet.errors import UsageError
from reachnet.files import read_bytes
from reachnet.text.decoding import decode
from reachnet_cli.connection import Connection
from reachnet_cli.granting import describe_grants
from reachnet_cli.network import ask
from reachnet_cli.terminal import show_json, show_table, tell

_BARE_ADDRESS = re.compile(
    r"(?:[\w.-]+|\[[\da-f:]+\]):\d+(?:/.*)?"
    r"|(?:localhost|\d+(?:\.\d+){3}|[\w.-]+\.(?:com|org|net|io|ai|dev|cn|internal|local))(?:/.*)?"
)


def path_of(name: str, action: str = "") -> str:
    return f"/agents/{quote(name, safe='')}{action}"


def registration_of(source: str, name: str = "", at: str = "") -> Registration:
    if "://" in source:
        return Registration(url=source, name=name, at=at)
    path = Path(source).expanduser()
    if _BARE_ADDRESS.fullmatch(source) and not path.exists():
        raise UsageError(f"An address needs its scheme: http://{source} or https://{source}")
    text = decode(read_bytes(path, MAX_CARD_BYTES), source)
    try:
        return Registration(card=card_fields(text), file=str(path.resolve()), name=name, at=at)
    except UsageError as error:
        raise UsageError(f"{source}: {error}") from error


def credential_of(
    variables: dict[str, str], none: bool, header: str, oauth2: dict[str, str], allow_http: bool
) -> CredentialChoice:
    """`variables` are by kind of credential."""
    kinds = [kind for kind, variable in variables.items() if variable]
    if len(kinds) + none != 1:
        raise UsageError("Give one of --bearer, --api-key, --client-secret and --none.")
    if header and kinds != ["api_key"]:
        raise UsageError("--header goes with --api-key.")
    if any(oauth2.values()) and kinds != ["oauth2"]:
        raise UsageError("--client-id, --token-url and --scope go with --client-secret.")
    if none:
        return CredentialChoice(credential=None)
    fields = {"kind": kinds[0], "variable": variables[kinds[0]], "key_name": header, **oauth2}
    try:
        credential = Credential.model_validate({**fields, "allow_http": allow_http})
    except ValidationError as error:
        raise UsageError(f"The credential is not usable: {explain(error)}.") from None
    return CredentialChoice(credential=credential)


async def scan_folder(connection: Connection) -> None:
    if not (await connection.caller()).may("admin"):
        return
    for card in await connection.operate("POST", "/agents:scan", list[SkippedCard]):
        tell(f"Skipped {card.source}: {card.reason}")


async def refresh_agents(connection: Connection, name: str | None) -> list[AgentEntry]:
    await scan_folder(connection)
    if name:
        agents = [await connection.operate("GET", path_of(name), AgentEntry)]
    else:
        agents = await connection.operate("GET", "/agents", list[AgentEntry])
    return await asyncio.gather(*(_refresh(connection, agent) for agent in agents))


async def _refresh(connection: Connection, agent: AgentEntry) -> AgentEntry:
    if agent.way != "file":
        return await connection.operate("POST", path_of(agent.name, "/refresh"), AgentEntry)
    # The coordinator opens no path that a request names.
    try:
        card = registration_of(agent.source).card
        return await connection.operate(
            "POST", path_of(agent.name, "/refresh"), AgentEntry, Registration(card=card)
        )
    except UsageError as error:
        return agent.model_copy(update={"problem": f"The last refresh failed. {error}"})


def describe_record(agent: AgentEntry) -> str:
    if not agent.calls:
        return "Subtasks: none so far"
    calls, success, seconds = _figures(agent)
    error = f"\nLast error: {agent.last_error}" if agent.last_error else ""
    return f"Subtasks: {success} of the last {calls} succeeded. Median seconds: {seconds}{error}"


def _figures(agent: AgentEntry) -> list[str]:
    rate, seconds = agent.success_rate, agent.median_seconds
    return [
        str(agent.calls),
        "-" if rate is None else f"{rate:.0%}",
        "-" if seconds is None else f"{seconds:.2f}",
    ]


def _rows(agent: AgentEntry) -> list[list[str]]:
    """One for each replica. The first also has what they share."""
    places = [(each.url, each.healthy) for each in agent.replicas] or [(agent.url, agent.healthy)]
    (url, healthy), *others = [(url, "yes" if answers else "no") for url, answers in places]
    first = [agent.name, url, ", ".join(agent.skills), healthy, *_figures(agent)]
    return [first, *([agent.name, url, "", healthy, "", "", ""] for url, healthy in others)]


def show_agents(agents: list[AgentEntry]) -> None:
    rows = (row for agent in agents for row in _rows(agent))
    show_table(["name", "url", "skills", "healthy", "calls", "success", "median s"], rows)
    for agent in agents:
        tell_standing(agent)


def tell_standing(agent: AgentEntry) -> None:
    if agent.problem:
        is_named = agent.problem.startswith(f"{agent.name} ")
        tell(agent.problem if is_named else f"{agent.name}: {agent.problem}")
    if agent.held:
        tell(f"{agent.name} has a new card, which is held for your review:")
        for change in agent.held.changes:
            tell(f"  {change}")
        command = shlex.join(["reach", "agents", "accept", agent.name, agent.held.id])
        tell(f"The old card stays in use until you run: {command}")


def change_agent(method: str, path: str, body: BaseModel, done: str, as_json: bool) -> None:
    agent = ask(method, path, AgentEntry, body)
    if as_json:
        show_json(agent.model_dump())
    tell(done.format(agent.name))
    if path.endswith(("/grant", "/revoke", "/accept")):
        tell(describe_grants(agent))
    tell_standing(agent)
