"""Every address under `/console`: its method, path, scopes, handler and the page of its form."""

from typing import Any

from reachnet.a2a.serving.guarded import ANY_SCOPE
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

_PUBLIC = ()
_SUBMIT, _APPROVE, _REGISTER = ("submit",), ("approve",), ("register",)

ADDRESSES: list[tuple[Any, ...]] = [
    ("GET", "/static/{name}", _PUBLIC, entrance.asset),
    ("GET", "/language", _PUBLIC, entrance.choose_language),
    ("GET", "/sign-in", _PUBLIC, entrance.arrive),
    ("POST", "/sign-in", _PUBLIC, entrance.sign_in),
    ("POST", "/sign-out", ANY_SCOPE, entrance.sign_out),
    ("GET", "/", ANY_SCOPE, submitting.home),
    ("POST", "/goals", _SUBMIT, submitting.submit, submitting.home),
    ("GET", "/goals", _SUBMIT, history.listing),
    ("GET", "/goals/{id}", _SUBMIT, goal.show),
    ("GET", "/goals/{id}/files/{name}", _SUBMIT, goal.file),
    ("POST", "/goals/{id}/answer", _SUBMIT, goal.answer, goal.show),
    ("POST", "/goals/{id}/cancel", _SUBMIT, goal.cancel, goal.show),
    ("POST", "/goals/{id}/follow", _SUBMIT, goal.follow, goal.show),
    ("POST", "/goals/{id}/feedback", _SUBMIT, goal.feedback, goal.show),
    ("GET", "/approvals", _APPROVE, approvals.listing),
    ("GET", "/approvals/{id}/files/{name}", _APPROVE, approvals.file),
    ("POST", "/approvals/{id}", _APPROVE, approvals.decide, approvals.listing),
    ("GET", "/agents", _SUBMIT + _REGISTER, agents.listing),
    ("POST", "/agents", _REGISTER, agents.register, agents.listing),
    ("GET", "/agents/{name}", _SUBMIT + _REGISTER, agents.show),
    ("POST", "/agents/{name}/refresh", _REGISTER, agents.refresh, agents.show),
    ("POST", "/agents/{name}/remove", _REGISTER, agents.remove, agents.show),
    ("POST", "/agents/{name}/accept", ("admin",), agents.accept, agents.show),
    ("GET", "/memory", _SUBMIT, memory.listing),
    ("POST", "/memory/{id}", _SUBMIT, memory.change),
    ("GET", "/audit", _SUBMIT, audit.latest),
    ("GET", "/audit/{id}", _SUBMIT, audit.of_goal),
]
