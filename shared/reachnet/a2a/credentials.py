"""Presents a credential to the one origin that it is for. Secrets live only in memory."""

import asyncio
import os
import time
from collections import deque
from collections.abc import AsyncGenerator
from typing import TypeVar
from urllib.parse import quote

import httpx
from google.protobuf.json_format import MessageToDict, ParseDict
from google.protobuf.message import Message
from pydantic import Field, ValidationError

from reachnet.a2a.addresses import origin
from reachnet.contracts.base import Contract
from reachnet.contracts.credential import Credential
from reachnet.errors import NodeError
from reachnet.home import Home
from reachnet.identity.tokens import is_token_of
from reachnet.outbound.client import outbound_client
from reachnet.outbound.failures import as_node_errors, require_success
from reachnet.outbound.policy import OutboundPolicy
from reachnet.skills.results import without_secrets

_RENEW_AFTER = 0.9
"""Of a token's life."""

MessageT = TypeVar("MessageT", bound=Message)


class _Issued(Contract):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: float | None = None


def read_secret(variable: str) -> str:
    secret = os.environ.get(variable, "").strip()
    if not secret:
        problem = "is not set. Set it for `reach call`, and where the network is started"
    elif not (secret.isascii() and secret.isprintable()):
        problem = "must be printable ASCII on one line"
    elif is_token_of(Home.locate(), secret):
        problem = "holds this network's own token, which never goes to another party"
    else:
        return secret
    raise NodeError("denied", f"The variable {variable} {problem}.")


def require_origin(credential: Credential, url: str | httpx.URL) -> None:
    if origin(url) != credential.origin:
        raise NodeError(
            "denied",
            f"The agent is at {origin(url)}, but its credential is for {credential.origin}. "
            "Give it one for the new address with `reach agents auth`.",
        )


class Presenter(httpx.Auth):
    def __init__(self, credential: Credential) -> None:
        self._credential = credential
        self._tokens: deque[str] = deque(maxlen=4)
        self._renew_at = 0.0
        self._renewing = asyncio.Lock()

    async def async_auth_flow(
        self, request: httpx.Request
    ) -> AsyncGenerator[httpx.Request, httpx.Response]:
        credential = self._credential
        require_origin(credential, request.url)
        secret = read_secret(credential.variable)
        if credential.kind == "api_key":
            yield _with_key(request, credential, secret)
        elif credential.kind == "bearer":
            yield _bearing(request, secret)
        else:
            token = await self._token(secret)
            if (yield _bearing(request, token)).status_code == httpx.codes.UNAUTHORIZED:
                yield _bearing(request, await self._token(secret, refused=token))

    def conceal(self, text: str) -> str:
        return str(without_secrets(text, self._secrets))

    def conceal_in(self, reply: MessageT) -> MessageT:
        """An agent may echo what it was sent, and replies are stored."""
        fields = without_secrets(MessageToDict(reply), self._secrets)
        assert isinstance(fields, dict)
        return ParseDict(fields, type(reply)())

    @property
    def _secrets(self) -> list[str]:
        return [os.environ.get(self._credential.variable, "").strip(), *self._tokens]

    async def _token(self, secret: str, refused: str = "") -> str:
        async with self._renewing:
            if time.monotonic() >= self._renew_at or self._tokens[-1] == refused:
                issued = await _issue(self._credential, secret)
                self._tokens.append(issued.access_token)
                self._renew_at = time.monotonic() + (issued.expires_in or 3600) * _RENEW_AFTER
            return self._tokens[-1]


def _bearing(request: httpx.Request, token: str) -> httpx.Request:
    request.headers["Authorization"] = f"Bearer {token}"
    return request


def _with_key(request: httpx.Request, credential: Credential, key: str) -> httpx.Request:
    if credential.key_in == "query":
        request.url = request.url.copy_set_param(credential.key_name, key)
    elif credential.key_in == "cookie":
        request.headers["Cookie"] = f"{credential.key_name}={key}"
    else:
        request.headers[credential.key_name] = key
    return request


async def _issue(credential: Credential, secret: str) -> _Issued:
    url, issuer = credential.token_url, f"The token endpoint {credential.token_url}"
    form = {"grant_type": "client_credentials"}
    form |= {"scope": credential.scope} if credential.scope else {}
    basic = (quote(credential.client_id, safe=""), quote(secret, safe=""))
    async with outbound_client(
        OutboundPolicy.for_url(url), follow_redirects=False, max_response_bytes=2**16
    ) as http:
        with as_node_errors(issuer):
            response = await http.post(url, data=form, auth=basic)
            if response.status_code in (400, 401):
                # RFC 6749 requires Basic, yet some issuers read only the form.
                form |= {"client_id": credential.client_id, "client_secret": secret}
                response = await http.post(url, data=form)
    if response.status_code in (400, 401, 403):
        raise NodeError(
            "denied",
            f"{issuer} refused the client with HTTP {response.status_code}. "
            f"Check the client id, the scope and {credential.variable}.",
        )
    require_success(response, issuer)
    try:
        return _Issued.model_validate_json(response.content)
    except ValidationError:
        raise NodeError("invalid_result", f"{issuer} gave no access token.") from None
