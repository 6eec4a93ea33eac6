"""Every address under `/console`."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from starlette.responses import Response

from reachnet.a2a.serving.guarded import ANY_SCOPE
from reachnet.identity.caller import Scope
from reachnet_coordinator.console.pages import (
    agents,
    approvals,
    audit,
    entrance,
    goal,
    history,
    memory,
    submitting,
)
from reachnet_coordinator.console.visit import Visit

Handler = Callable[[Visit], Awaitable[Response]]
Scopes = tuple[Scope, ...]


class Address(NamedTuple):
    method: str
    path: str
    scopes: Scopes
    """Any one will do. With none, it needs no sign-in."""
    handle: Handler
    again: Handler | None = None
    """Shows its form again after a refusal, with what was typed."""


_PUBLIC: Scopes = ()
_SUBMIT: Scopes = ("submit",)
_APPROVE: Scopes = ("approve",)
_REGISTER: Scopes = ("register",)

ADDRESSES = [
    Address("GET", "/static/{name}", _PUBLIC, entrance.asset),
    Address("GET", "/language", _PUBLIC, entrance.choose_language),
    Address("GET", "/sign-in", _PUBLIC, entrance.arrive),
    Address("POST", "/sign-in", _PUBLIC, entrance.sign_in),
    Address("POST", "/sign-out", ANY_SCOPE, entrance.sign_out),
    Address("GET", "/", ANY_SCOPE, submitting.home),
    Address("POST", "/goals", _SUBMIT, submitting.submit, submitting.home),
    Address("GET", "/goals", _SUBMIT, history.listing),
    Address("GET", "/goals/{id}", _SUBMIT, goal.show),
    Address("GET", "/goals/{id}/files/{name}", _SUBMIT, goal.file),
    Address("POST", "/goals/{id}/answer", _SUBMIT, goal.answer, goal.show),
    Address("POST", "/goals/{id}/cancel", _SUBMIT, goal.cancel, goal.show),
    Address("POST", "/goals/{id}/follow", _SUBMIT, goal.follow, goal.show),
    Address("POST", "/goals/{id}/send", _SUBMIT, goal.send, goal.show),
    Address("POST", "/goals/{id}/feedback", _SUBMIT, goal.feedback, goal.show),
    Address("GET", "/approvals", _APPROVE, approvals.listing),
    Address("GET", "/approvals/{id}/files/{name}", _APPROVE, approvals.file),
    Address("POST", "/approvals/{id}", _APPROVE, approvals.decide, approvals.listing),
    Address("GET", "/agents", _SUBMIT + _REGISTER, agents.listing),
    Address("POST", "/agents", _REGISTER, agents.register, agents.listing),
    Address("GET", "/agents/{name}", _SUBMIT + _REGISTER, agents.show),
    Address("POST", "/agents/{name}/refresh", _REGISTER, agents.refresh, agents.show),
    Address("POST", "/agents/{name}/remove", _REGISTER, agents.remove, agents.show),
    Address("POST", "/agents/{name}/accept", ("admin",), agents.accept, agents.show),
    Address("GET", "/memory", _SUBMIT, memory.listing),
    Address("POST", "/memory/{id}", _SUBMIT, memory.change),
    Address("GET", "/audit", _SUBMIT, audit.latest),
    Address("GET", "/audit/{id}", _SUBMIT, audit.of_goal),
]
