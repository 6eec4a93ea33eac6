"""What every A2A method needs of its call: who made it, in which version, and how it fails."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from a2a.server.context import ServerCallContext
from a2a.server.routes.common import DefaultServerCallContextBuilder
from a2a.utils import errors as wire
from a2a.utils.constants import PROTOCOL_VERSION_0_3, PROTOCOL_VERSION_1_0, VERSION_HEADER
from starlette.requests import Request

from reachnet.errors import ReachError, UsageError
from reachnet.identity.caller import Caller

_VERSION = VERSION_HEADER.lower()
_log = logging.getLogger(__name__)


class CallReader(DefaultServerCallContextBuilder):
    """The specification lets the version be a query parameter, where the SDK does not look."""

    def build(self, request: Request) -> ServerCallContext:
        context = super().build(request)
        context.state["headers"][_VERSION] = stated_version(request)
        return context


def caller_of(context: ServerCallContext) -> Caller:
    caller: Caller = context.state["auth"]
    return caller


def version_of(context: ServerCallContext) -> str:
    """The SDK has already refused a version that is not its route's."""
    return version_named(context.state["headers"].get(_VERSION, ""))


def version_named(stated: str) -> str:
    return PROTOCOL_VERSION_1_0 if stated.startswith("1") else PROTOCOL_VERSION_0_3


def stated_version(request: Request) -> str:
    return request.headers.get(_VERSION) or request.query_params.get(VERSION_HEADER, "")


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
