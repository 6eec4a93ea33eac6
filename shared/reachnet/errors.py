"""Every error and control signal of the project.

The message of a `ReachError` is written for the caller: it names the cause and the fix, and holds
no secret and no text of another exception. Any other exception stays in the process's log.
"""

from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from reachnet.contracts.asking import Waiting

FailureCode = Literal[
    "denied",
    "invalid_arguments",
    "invalid_result",
    "timeout",
    "too_large",
    "rate_limited",
    "unavailable",
    "rejected",
    "failed",
]


class ReachError(Exception):
    exit_code = 1


class UsageError(ReachError):
    """The request is wrong, and sending it again will not help."""

    exit_code = 2


class ConfigurationError(UsageError):
    """A setting, a configuration file or the machine's set-up is wrong."""


class RunError(ReachError):
    """A sound request could not be carried out."""


class StoreError(RunError):
    """A database could not be read or written."""


class StoreUnavailable(StoreError):
    """The database is locked, full or out of reach, and the work can go on when that has passed."""


class BudgetError(RunError):
    """The goal's tokens, money or time ran out."""


class NodeError(RunError):
    """One call of a node failed. A model is told the code and never the message."""

    def __init__(self, code: FailureCode, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.code: FailureCode = code
        self.retry_after = retry_after

    @property
    def transient(self) -> bool:
        return self.code in ("timeout", "rate_limited", "unavailable")


class Declined(NodeError):
    """A node works, and says why it cannot do this call: there is no such order."""


class Signal(Exception):
    """Not a failure: the work pauses for a person."""


class InputRequired(Signal):
    """The task waits for answers or approvals, and its handler runs again when one arrives."""

    def __init__(self, waiting: "Waiting") -> None:
        super().__init__(waiting.prompt)
        self.waiting = waiting


class InDoubt(Signal):
    """A node cannot tell whether its attempt took effect, so a person decides about another."""


class PermissionNeeded(Signal):
    """A node did nothing because it lacks a permission or credential. The message says which."""
