"""What a check finds."""

from typing import Literal

from reachnet.contracts.base import Contract
from reachnet.errors import ReachError

Status = Literal["ok", "warning", "broken"]

PROBE_SECONDS = 4


class Finding(Contract):
    name: str
    status: Status
    """A warning is of something that is optional, or that may mend itself."""
    detail: str
    fix: str = ""


def ok(name: str, detail: str) -> Finding:
    return Finding(name=name, status="ok", detail=detail)


def warning(name: str, detail: str, fix: str) -> Finding:
    return Finding(name=name, status="warning", detail=detail, fix=fix)


def broken(name: str, detail: str, fix: str) -> Finding:
    return Finding(name=name, status="broken", detail=detail, fix=fix)


def of_error(name: str, error: ReachError, status: Status = "broken") -> Finding:
    """An error's first sentence is its cause, and the rest its fix."""
    detail, _, fix = str(error).partition(". ")
    detail = detail.removesuffix(".") + "."
    return Finding(name=name, status=status, detail=detail, fix=fix or "Correct that.")
