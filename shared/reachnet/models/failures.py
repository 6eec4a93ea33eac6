"""Turns a provider's failure into a `NodeError` in our own words. Theirs may quote a secret."""

import logging
import re

from pydantic_ai import exceptions

from reachnet.errors import FailureCode, NodeError
from reachnet.models.providers import MODEL_SETTING, Endpoint
from reachnet.redaction import redact
from reachnet.text.patterns import lazy_regex

_MESSAGES: dict[str, tuple[FailureCode, str]] = {
    "key": ("denied", "refused the key. Check {key}."),
    "quota": ("failed", "has no credit left for this key. Add some, or change {key}."),
    "missing": ("failed", "was not found. Check {model} and {url}."),
    "size": ("too_large", "cannot take a request this large. Narrow it, or change {model}."),
    "busy": ("rate_limited", "is over its rate limit. Try again later."),
    "slow": ("timeout", "did not answer in time. Try again later."),
    "down": ("unavailable", "is failing. Try again later."),
    "unreachable": ("unavailable", "cannot be reached. Check that it runs, and check {url}."),
    "refused": ("failed", "refused the request. The agent's log has the reason."),
    "garbled": ("invalid_result", "did not answer as a chat model does. Check {url}."),
}
_BY_CATEGORY: dict[type[Exception], str] = {
    exceptions.ModelContextWindowExceededError: "size",
    exceptions.ModelQuotaExceededError: "quota",
    exceptions.ModelTimeoutError: "slow",
    exceptions.ModelConnectionError: "unreachable",
    exceptions.ContentFilterError: "refused",
}
_BY_STATUS = {
    401: "key",
    402: "quota",
    403: "key",
    404: "missing",
    408: "slow",
    413: "size",
    429: "busy",
}
# Compatible servers each have their own words, and their own status, for a request too large.
_TOO_LARGE = lazy_regex(
    r"context[ _-](length|size|window)|(prompt|input|request) (is )?too (long|large)", re.I
)

_log = logging.getLogger(__name__)


def node_error(error: Exception, endpoint: Endpoint) -> NodeError:
    if own := _own_cause(error):
        return own
    _log.warning("%s failed: %s", endpoint.model, redact(repr(error), [endpoint.key])[:1000])
    provider = endpoint.provider
    code, template = _MESSAGES[_kind(error)]
    what = template.format(
        key=provider.key_variable, url=provider.url_variable, model=MODEL_SETTING
    )
    retry_after = error.retry_after if isinstance(error, exceptions.ModelAPIError) else None
    return NodeError(code, f"The model {endpoint.model} at {endpoint.origin} {what}", retry_after)


def _kind(error: Exception) -> str:
    for category, kind in _BY_CATEGORY.items():
        if isinstance(error, category):
            return kind
    if not isinstance(error, exceptions.ModelHTTPError):
        return "garbled"
    if error.status_code not in (401, 403) and _TOO_LARGE.search(str(error.body)):
        return "size"
    return _BY_STATUS.get(error.status_code, "down" if error.status_code >= 500 else "refused")


def _own_cause(error: BaseException | None) -> NodeError | None:
    """A refusal by the outbound policy, which the SDKs wrap as a connection failure."""
    while error is not None and not isinstance(error, NodeError):
        error = error.__cause__
    return error
