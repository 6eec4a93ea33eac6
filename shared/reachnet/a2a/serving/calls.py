"""What every A2A method needs of its call: who made it, in which version, and how it fails."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from a2a.server.context import ServerCallContext
from a2a.utils import errors as wire
from a2a.utils.constants import PROTOCOL_VERSION_0_3, PROTOCOL_VERSION_1_0

from reachnet.errors import ReachError, UsageError
from reachnet.identity.caller import Caller

_log = logging.getLogger(__name__)


def caller_of(context: ServerCallContext) -> Caller:
    caller: Caller = context.state["auth"]
    return caller


def version_of(context: ServerCallContext) -> str:
    """The SDK has already refused a version that is not its route's."""
    is_current = context.state["headers"].get("a2a-version", "").startswith("1")
    return PROTOCOL_VERSION_1_0 if is_current else PROTOCOL_VERSION_0_3


@contextmanager
def wire_errors() -> Iterator[None]:
    """The one place where our errors become the protocol's."""
    try:
        yield
    except wire.A2AError:
        raise
    except UsageError as error:
        raise wire.InvalidParamsError(str(error)) from error
    except ReachError as error:
        raise wire.InternalError(str(error)) from error
    except Exception as error:
        _log.exception("A request failed")
        raise wire.InternalError("Internal error. The agent's log has details.") from error
