"""HTTP failures as a node's, in words that hold nothing of the address or the reply."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import mktime_tz, parsedate_tz

import httpx

from reachnet.errors import FailureCode
from reachnet.text.phrasebook import Phrasebook
from reachnet.text.worded import Phrase, WordedError

_PHRASES = Phrasebook("reachnet.outbound")


@contextmanager
def as_node_errors(node: str | Phrase) -> Iterator[None]:
    def failure(code: FailureCode, key: str) -> WordedError:
        return WordedError(code, Phrase(_PHRASES, key, node=node))

    # The causes are dropped because their text can hold the address.
    try:
        yield
    except (httpx.ConnectError, httpx.ConnectTimeout):
        raise failure("unavailable", "not_connected") from None
    except httpx.TooManyRedirects:
        raise failure("failed", "redirected") from None
    except (httpx.UnsupportedProtocol, httpx.InvalidURL, httpx.LocalProtocolError):
        raise failure("failed", "not_http") from None
    except httpx.DecodingError:
        raise failure("invalid_result", "not_unpacked") from None
    except httpx.RequestError:
        raise failure("unavailable", "broke") from None


def require_success(response: httpx.Response, node: str | Phrase) -> None:
    if response.is_success:
        return
    status = response.status_code
    named = f"{status} {httpx.codes.get_reason_phrase(status)}".strip()
    reason = Phrase(_PHRASES, "status", node=node, status=named)
    wait = seconds_to_wait(response.headers.get("Retry-After", ""), time.time())
    if status == httpx.codes.TOO_MANY_REQUESTS:
        raise WordedError("rate_limited", reason, wait)
    if response.is_server_error or status == httpx.codes.REQUEST_TIMEOUT:
        raise WordedError("unavailable", reason, wait)
    raise WordedError("failed", reason)


def seconds_to_wait(retry_after: str, now: float) -> float | None:
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(retry_after):
            return max(0.0, mktime_tz(date) - now)
    return None
