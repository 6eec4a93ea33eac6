"""Puts a call's values into its steps, where they stay text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote, urljoin, urlsplit

from reachnet.browser.steps import Step, placeholders_of
from reachnet.errors import ConfigurationError, NodeError
from reachnet.outbound.policy import DEFAULT_PORTS, OutboundPolicy
from reachnet.skills.placeholders import PLACEHOLDER, as_segment, fill_in, names_in
from reachnet.sources.links import is_fetchable


@dataclass(frozen=True)
class Move:
    """A step with its values."""

    number: int
    step: Step
    types_secret: bool = False
    picks: Sequence[str] = ()
    """The arguments by which its selector picks a record."""


def moves_of(
    steps: Sequence[Step], base: str, given: Mapping[str, str], secrets: Mapping[str, str]
) -> list[Move]:
    """A field whose optional argument was left out is left as it is."""
    moves, fill = [], partial(fill_in, given=given, secrets=secrets)
    for number, step in enumerate(steps, 1):
        if missing := placeholders_of([step], secret=False) - given.keys():
            if step.optional or (step.verb in ("fill", "select") and not step.submit):
                continue
            raise NodeError("invalid_arguments", f"{min(missing)} is required for step {number}.")
        target = (
            _address(step.open, base, given) if step.open else fill(step.target, escape=_quoted)
        )
        texts = {key: fill(getattr(step, key)) for key in ("text", "option", "describe", "confirm")}
        filled = step.model_copy(update={step.verb: target, **texts})
        picks = [given[name] for name in names_in([step.target], secret=False)]
        moves.append(Move(number, filled, bool(placeholders_of([step], secret=True)), picks))
    return moves


def check_addresses(steps: Sequence[Step], base: str, policy: OutboundPolicy) -> None:
    for stated in (step.open for step in steps if step.open):
        if PLACEHOLDER.fullmatch(stated):
            continue
        address = urljoin(base, stated)
        if not is_fetchable(address) or re.search("[{@]", urlsplit(address).netloc):
            raise ConfigurationError(
                "'open' takes an address like https://host/path, with a fixed host and no "
                "password, or a path if execution.url is set."
            )
        if not allows(policy, address):
            raise ConfigurationError(
                f"{urlsplit(address).netloc} is not an allowed host. Add it to the hosts of one "
                "of the skill's scopes, or to security.allowed_domains in agent.toml."
            )


def allows(policy: OutboundPolicy, address: str) -> bool:
    parts = urlsplit(address)
    if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
        return False
    return policy.allows_host(parts.hostname, parts.port or DEFAULT_PORTS[parts.scheme])


def _address(stated: str, base: str, given: Mapping[str, str]) -> str:
    if PLACEHOLDER.fullmatch(stated):
        if not is_fetchable(address := fill_in(stated, given, {}).strip()):
            raise NodeError("invalid_arguments", f"{stated[1:-1]} must be an http or https URL.")
        return address
    path, mark, query = urljoin(base, stated).partition("?")
    filled_query = fill_in(query, given, {}, partial(quote, safe=""))
    return fill_in(path, given, {}, as_segment) + mark + filled_query


def _quoted(value: str) -> str:
    # Any text contains the empty one, so a blank value would pick whatever is there.
    if not value.strip():
        raise NodeError("invalid_arguments", "A value in a selector cannot be blank.")
    return re.sub(r'["\\]', r"\\\g<0>", " ".join(value.split()))
