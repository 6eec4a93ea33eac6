"""Decides what a third party's new card may change by itself, and what waits for the operator."""

from dataclasses import replace

from a2a.types import AgentCard, AgentSkill
from google.protobuf.json_format import MessageToDict

from reachnet.a2a.addresses import address_of
from reachnet.contracts.base import canonical_json, sha256
from reachnet.contracts.operating import HeldCard
from reachnet_coordinator.registry.known import KnownAgent


def offered(agent: KnownAgent, text: str, signed_by: str | None) -> KnownAgent:
    """The agent with this card in use, or with its old one and this one held."""
    assert agent.enrolment
    card = agent.enrolment.locate(text)
    changes = changes_between(agent.card, card)
    if (before := agent.enrolment.signed_by) and signed_by != before:
        changes.append(f"signed by: {before} -> {signed_by or 'no known key'}")
    if not changes:
        return adopted(agent, text, signed_by)
    held = HeldCard(id=sha256("\n".join(changes))[:16], changes=changes)
    is_stranger = _is_stranger(agent, card, signed_by)
    return agent.noting(held=held, held_text=text, held_is_stranger=is_stranger, problem="")


def adopted(agent: KnownAgent, text: str, signed_by: str | None) -> KnownAgent:
    assert agent.enrolment
    card = agent.enrolment.locate(text)
    has_moved = _watched(agent.card)["address"] != _watched(card)["address"]
    # Grants were given to one party at one address.
    grants = {} if has_moved or _is_stranger(agent, card, signed_by) else agent.grants
    agent = replace(agent, url=address_of(card), card=card, barred="")
    agent = agent.noting(held=None, held_text="", held_is_stranger=False)
    return agent.noting(text=text, signed_by=signed_by, grants=grants, problem="")


def _is_stranger(agent: KnownAgent, card: AgentCard, signed_by: str | None) -> bool:
    assert agent.enrolment
    return card.name != agent.card.name or agent.enrolment.signed_by not in (None, signed_by)


def changes_between(old: AgentCard, new: AgentCard) -> list[str]:
    """Of where goals are sent, and of the words that draw goals to the agent."""
    before, after = _watched(old), _watched(new)
    return [
        f"{key}: {before.get(key, '(none)')} -> {after.get(key, '(none)')}"
        for key in before | after
        if before.get(key) != after.get(key)
    ]


def _watched(card: AgentCard) -> dict[str, str]:
    addresses = {f"{each.url.rstrip('/')} {each.tenant}" for each in card.supported_interfaces}
    watched = {
        "address": ", ".join(sorted(map(str.strip, addresses))),
        "name": canonical_json(card.name),
        "description": canonical_json(card.description),
    }
    for skill in card.skills:
        key = f"skill {canonical_json(skill.id)}"
        watched[key] = watched.get(key, "") + _described(skill)  # Ids are not always unique.
    return watched


def _described(skill: AgentSkill) -> str:
    return canonical_json({key: each for key, each in MessageToDict(skill).items() if key != "id"})
