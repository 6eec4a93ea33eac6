"""The one place where the errors of the protocol and of HTTP become ours."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import httpx
from a2a.client.errors import A2AClientError
from a2a.utils import errors as wire
from google.protobuf.json_format import ParseError
from google.protobuf.message import DecodeError

from reachnet.a2a.content import TOO_DEEP
from reachnet.errors import NodeError, UsageError
from reachnet.home import COORDINATOR
from reachnet.outbound.failures import seconds_to_wait

_REFUSALS = (
    wire.InvalidParamsError,
    wire.UnsupportedOperationError,
    wire.TaskNotCancelableError,
    wire.ContentTypeNotSupportedError,
    wire.ExtensionSupportRequiredError,
)
_NOT_UNDERSTOOD = (
    wire.MethodNotFoundError,
    wire.VersionNotSupportedError,
    wire.InvalidRequestError,
)
_MAX_MESSAGE = 500


class NotReceived(NodeError):
    """The request was turned away or never arrived, so the agent did nothing."""


class NotUnderstood(NotReceived):
    """The agent did nothing, because it knows no such call in this version of A2A."""

    def __init__(self, name: str, url: str) -> None:
        super().__init__("invalid_result", f"{name} at {url} does not know that A2A call.")


@contextmanager
def failures_of(
    name: str, url: str, conceal: Callable[[str], str] = str, if_denied: str = ""
) -> Iterator[None]:
    """`conceal` takes secrets out of the agent's words. `if_denied` is the fix for a 401 or 403."""

    def quoted(message: str) -> str:
        return conceal(message)[:_MAX_MESSAGE]

    # The causes are dropped because their text can hold a credential.
    try:
        yield
    except wire.TaskNotFoundError:
        if name == COORDINATOR:
            raise UsageError("No goal has that id. `reach goals list` shows yours.") from None
        raise UsageError(f"{name} has no task with that id. Check the id.") from None
    except _REFUSALS as error:
        raise UsageError(quoted(error.message)) from None
    except (*_NOT_UNDERSTOOD, NotImplementedError):
        raise NotUnderstood(name, url) from None
    except (A2AClientError, httpx.HTTPError, TimeoutError) as error:
        cause = error.__cause__ if isinstance(error, A2AClientError) else error
        raise _http_failure(name, url, cause, quoted, if_denied) from None
    except wire.InternalError as error:
        said = quoted(error.message).rstrip()
        stop = "" if said.endswith(tuple(".?!。？！")) else "."
        raise NodeError("unavailable", f"{name} failed: {said}{stop}") from None
    except (wire.A2AError, ParseError, DecodeError, ValueError) as error:
        if isinstance(error, DecodeError) or "Message too deep" in str(error):
            raise NodeError("invalid_result", f"The reply of {name} {TOO_DEEP}") from None
        raise NodeError("invalid_result", f"{name} at {url} does not answer in A2A.") from None


def _is_our_refusal(response: httpx.Response) -> bool:
    with suppress(ValueError, LookupError, TypeError, httpx.ResponseNotRead):
        return set(response.json()["error"]) == {"code", "message"}
    return False


def _no_reply(name: str, url: str, cause: BaseException | None) -> NodeError:
    if isinstance(cause, httpx.ConnectError) and "CERTIFICATE_VERIFY_FAILED" in str(cause):
        fix = "Check its name and dates, or put its authority in the file that SSL_CERT_FILE names."
        return NotReceived("denied", f"The certificate of {name} at {url} is not trusted. {fix}")
    silent = f"{name} is not answering at {url}. Check that it runs."
    if isinstance(cause, httpx.ConnectError | httpx.ConnectTimeout):
        return NotReceived("unavailable", silent)
    if isinstance(cause, httpx.TimeoutException | TimeoutError):
        return NodeError("timeout", f"{name} at {url} did not answer in time.")
    if isinstance(cause, httpx.RequestError):
        return NodeError("unavailable", silent)
    return NodeError("invalid_result", f"{name} at {url} does not answer in A2A.")


def _http_failure(
    name: str, url: str, cause: BaseException | None, quoted: Callable[[str], str], if_denied: str
) -> Exception:
    if not isinstance(cause, httpx.HTTPStatusError):
        return _no_reply(name, url, cause)
    status = cause.response.status_code
    message = f"{name} at {url} answered HTTP {status}."
    if status in (401, 403) and if_denied:
        return UsageError(f"{message} {if_denied}")
    with suppress(ValueError, LookupError, TypeError, httpx.ResponseNotRead):
        if status == 400 and "VERSION_NOT_SUPPORTED" in cause.response.text:
            return NotUnderstood(name, url)
        message = quoted(str(cause.response.json()["error"]["message"]))
    if status in (400, 401, 403, 413) or (status == 404 and _is_our_refusal(cause.response)):
        return UsageError(message)
    if status == 429:
        wait = seconds_to_wait(cause.response.headers.get("Retry-After", ""), time.time())
        return NotReceived("rate_limited", message, wait)
    if status in (404, 405):
        return NotReceived("failed", message)
    return NodeError("unavailable" if status >= 500 else "failed", message)
