"""Posts to a webhook, or to a Slack, DingTalk or WeCom robot: their signing and replies."""

import asyncio
import base64
import hmac
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import httpx

from reachnet.a2a.content import File
from reachnet.channels.carrier import Unsure, phrase, variable
from reachnet.channels.services import SERVICES
from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.errors import ConfigurationError, NodeError
from reachnet.outbound import OutboundPolicy, outbound_client
from reachnet.outbound.failures import as_node_errors, require_success
from reachnet.outbound.policy import DEFAULT_PORTS
from reachnet.text.worded import Phrase, WordedError

_MAX_REPLY_BYTES = 2**20
_BUSY = -1
_THROTTLED_SECONDS = 60
_SLACK_ERROR = re.compile(r"[a-z]+(?:_[a-z]+){1,5}")
_CAUSES = {
    310000: "cause_mismatch",
    300001: "cause_token",
    300005: "cause_token",
    400101: "cause_token",
    400102: "cause_off",
    430101: "cause_link",
    460101: "cause_long",
    40058: "cause_malformed",
    93000: "cause_address",
}


class Robot:
    def __init__(
        self,
        kind: str,
        name: str | Phrase,
        url_variable: str,
        secret_variable: str | None,
        seconds: float,
    ) -> None:
        self.service = SERVICES[kind]
        if secret_variable and not self.service.takes_secret:
            raise ConfigurationError(f"A {kind} webhook is unsigned. Drop secret_variable.")
        self._kind, self._name, self._seconds = kind, name, seconds
        self._url_variable = url_variable
        self._secret = variable(secret_variable) if secret_variable else None
        address = variable(url_variable)
        try:
            self._policy, self.url = OutboundPolicy.for_url(address), httpx.URL(address)
        except (ConfigurationError, httpx.InvalidURL):
            message = f"{url_variable} must hold the webhook's whole http(s) address."
            raise ConfigurationError(message) from None

    async def say(self, text: str, preview: str) -> int:
        """As plain text, which no service reads for markup. A notification shows `preview`."""
        if self._kind != "slack":
            return await self.post({"msgtype": "text", "text": {"content": text}})
        section: JsonObject = {"type": "plain_text", "text": text, "emoji": False}
        return await self.post(
            {
                "text": preview.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
                "blocks": [{"type": "section", "text": section}],
                "mrkdwn": False,
                "unfurl_links": False,
                "unfurl_media": False,
            }
        )

    async def post(self, payload: JsonObject, headers: Mapping[str, str] | None = None) -> int:
        body = canonical_json(payload).encode()
        url, signed = self._signed(body, time.time())
        response = await self._request(url, content=body, headers={**signed, **(headers or {})})
        return response.status_code

    async def share(self, file: File) -> int:
        """Only WeCom takes files."""
        path = self.url.path.removesuffix("send") + "upload_media"
        url = self.url.copy_with(path=path).copy_merge_params({"type": "file"})
        try:
            reply = await self._request(url, files={"media": (file.name, file.content)})
        except Unsure as error:
            # Nobody sees an upload until a message names it.
            raise WordedError("unavailable", self._phrase("not_uploaded")) from error
        if not (media := _field(reply, "media_id")):
            raise WordedError("failed", self._phrase("no_media_id"))
        return await self.post({"msgtype": "file", "file": {"media_id": str(media)}})

    async def connect(self) -> None:
        """Opens a connection, and makes no request."""
        port = self.url.port or DEFAULT_PORTS[self.url.scheme]
        tls = httpx.create_ssl_context() if self.url.scheme == "https" else None
        try:
            async with asyncio.timeout(self._seconds):
                _, writer = await asyncio.open_connection(self.url.host, port, ssl=tls)
        except OSError:
            raise WordedError("unavailable", self._phrase("not_connected")) from None
        writer.close()

    async def _request(self, url: httpx.URL, **body: Any) -> httpx.Response:
        may_have_arrived = True
        try:
            async with outbound_client(
                self._policy,
                timeout=self._seconds,
                follow_redirects=False,
                max_response_bytes=_MAX_REPLY_BYTES,
            ) as client:
                with as_node_errors(self._name):
                    try:
                        response = await client.post(url, **body)
                    except (httpx.ConnectError, httpx.ConnectTimeout):
                        may_have_arrived = False
                        raise
            # A server that crashed, or a gateway that gave up, may have done the work first.
            may_have_arrived = response.is_server_error and response.status_code not in (501, 503)
            self._require_success(response)
        except NodeError as error:
            if may_have_arrived:
                raise Unsure(error.code, error, error.retry_after) from None
            raise
        if self.service.throttled_codes:
            self._require_accepted(response)
        return response

    def _signed(self, body: bytes, now: float) -> tuple[httpx.URL, dict[str, str]]:
        headers = {"Content-Type": "application/json; charset=utf-8"}
        if self._secret is None:
            return self.url, headers
        key = self._secret.encode()
        if self._kind == "dingtalk":
            timestamp = str(int(now * 1000))
            signature = hmac.digest(key, f"{timestamp}\n{self._secret}".encode(), "sha256")
            signed = {"timestamp": timestamp, "sign": base64.b64encode(signature).decode()}
            return self.url.copy_merge_params(signed), headers
        timestamp = str(int(now))
        signature = hmac.digest(key, f"{timestamp}.".encode() + body, "sha256")
        signed = {"X-Reach-Timestamp": timestamp, "X-Reach-Signature": f"sha256={signature.hex()}"}
        return self.url, headers | signed

    def _require_success(self, response: httpx.Response) -> None:
        if self._kind == "slack" and response.status_code < httpx.codes.TOO_MANY_REQUESTS:
            said = str(_field(response, "error") or response.text).strip()
            is_named = _SLACK_ERROR.fullmatch(said) and said not in str(self.url)
            if is_named or _field(response, "ok") is False:
                cause = said if is_named else phrase("an_error")
                raise WordedError("failed", self._phrase("slack_error", cause=cause))
        require_success(response, self._name)

    def _require_accepted(self, response: httpx.Response) -> None:
        code = None
        with suppress(ValueError, TypeError):
            code = int(_field(response, "errcode"))
        if code is None:
            raise Unsure("failed", self._phrase("unknown_reply"))
        if code in self.service.throttled_codes:
            reason = self._phrase("throttled", errcode=code)
            raise WordedError("rate_limited", reason, _THROTTLED_SECONDS)
        if code == _BUSY:
            raise WordedError("unavailable", self._phrase("busy"))
        if code != 0:
            cause = phrase(_CAUSES[code]) if code in _CAUSES else ""
            raise WordedError("failed", self._phrase("errcode", errcode=code, cause=cause))

    def _phrase(self, key: str, **fields: object) -> Phrase:
        return phrase(key, node=self._name, variable=self._url_variable, **fields)


def _field(response: httpx.Response, name: str) -> Any:
    with suppress(ValueError, KeyError, TypeError):
        return response.json()[name]
    return None
