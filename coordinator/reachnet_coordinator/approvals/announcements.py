"""Tells the operator's webhooks that an approval is waiting. No reply of theirs approves."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress

from pydantic import field_validator

from reachnet.channels.robots import Robot
from reachnet.contracts.base import Contract, canonical_json
from reachnet.contracts.delivery import Consignment
from reachnet.nodes.context import Call
from reachnet.nodes.definition import NodeDefinition
from reachnet.nodes.function import TypedNode
from reachnet.redaction import mask_secret_fields, redact, secrets_in
from reachnet.settings import Webhook

# Angle brackets and an @ that starts a word are how the services spell markup and mentions.
_MARKUP = re.compile(r"[<>&]|(?<![A-Za-z0-9])@")
_CUT = "… (cut: `reach approvals list` shows all)"
_MAX_NAME_BYTES = 200
_SECONDS = 30


class Announcement(Contract):
    id: str
    agent: str
    node: str
    arguments: str
    """As JSON."""
    expires: str

    @field_validator("arguments")
    @classmethod
    def _without_secrets(cls, arguments: str) -> str:
        # Done here, so that the audit record of the call is masked too.
        with suppress(ValueError, RecursionError):
            arguments = canonical_json(mask_secret_fields(json.loads(_headline(arguments))))
        return redact(arguments, secrets_in(os.environ))


class Announced(Contract):
    status: int


def announcement_nodes(webhooks: Sequence[Webhook]) -> list[TypedNode[Announcement, Announced]]:
    return [_WebhookNode(webhook, number) for number, webhook in enumerate(webhooks, 1)]


class _WebhookNode(TypedNode[Announcement, Announced]):
    takes = Announcement
    gives = Announced

    def __init__(self, webhook: Webhook, number: int) -> None:
        name = f"announce_{webhook.kind}_{number}"
        kind = "webhook" if webhook.kind == "generic" else webhook.kind
        self._robot = Robot(kind, name, webhook.url_variable, webhook.secret_variable, _SECONDS)
        per_minute = self._robot.service.per_minute
        self.definition = NodeDefinition(
            id=name,
            type="http",
            protocol="http",
            endpoint=f"${webhook.url_variable}",
            visibility="internal",
            description="Announces a pending approval.",
            parameters=Announcement.model_json_schema(),
            # Hearing of one approval twice does less harm than never hearing of it.
            idempotent=True,
            calls_per_second=per_minute / 60 if per_minute else None,
        )

    async def perform(self, arguments: Announcement, call: Call) -> Announced:
        if limit := self._robot.service.text_limit:
            preview = f"Approval needed: {_inert(arguments.id)}"
            return Announced(status=await self._robot.say(_message(arguments, limit), preview))
        payload = {"event": "approval.pending", **arguments.model_dump(mode="json")}
        return Announced(status=await self._robot.post(payload))


def _headline(arguments: str) -> str:
    """To announce a delivery's text would be to send it out before it is approved."""
    if consignment := Consignment.of(arguments):
        return consignment.model_dump_json(include={"channel", "kind", "destination"})
    return arguments


def _message(announcement: Announcement, max_bytes: int) -> str:
    approval, agent, node, expires = (
        _shortened(_inert(text), _MAX_NAME_BYTES, "…")
        for text in (announcement.id, announcement.agent, announcement.node, announcement.expires)
    )
    head = (
        f"Approval needed: {agent} wants to run {node}.\n"
        f"Expires: {expires}\n"
        f"Approve: reach approvals approve {approval}\n"
        f"Reject: reach approvals reject {approval}\n"
        "Arguments: "
    )
    return _shortened(head + _inert(announcement.arguments[:max_bytes]), max_bytes, _CUT)


def _inert(text: str) -> str:
    """Escapes as JSON does, so the arguments that are shown still mean exactly the same."""
    visible = "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)
    return _MARKUP.sub(lambda match: f"\\u{ord(match[0]):04x}", visible)


def _shortened(text: str, max_bytes: int, mark: str) -> str:
    if len(text.encode()) <= max_bytes:
        return text
    return text.encode()[: max_bytes - len(mark.encode())].decode(errors="ignore") + mark
