"""Those who submit goals, and the person who is asked. They speak HTTP, to any coordinator."""

import asyncio
import json
import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx

from benchmarks.durability.network import CHANNEL, TOKEN

_QUESTIONS = ["How many days of annual leave do staff get?", "员工每年有多少天年假？"]
_ENDED = {"COMPLETED", "FAILED", "REJECTED", "CANCELED"}
_TASK_NOT_FOUND = -32001
_PAUSE_SECONDS = 0.4
_REQUEST_SECONDS = 8
"""Longer than a coordinator waits for a worker that is starting, when it lists approvals."""


@dataclass
class Goal:
    number: int
    is_report: bool
    id: str = ""
    """Empty until a coordinator has acknowledged it."""
    ending: str = ""
    reason: str = ""
    questions: int = 0

    @property
    def ticket(self) -> str:
        return f"TKT-{self.number:06}"

    @property
    def mark(self) -> str:
        """What the receiver knows it by."""
        return self.id if self.is_report else self.ticket

    @property
    def parts(self) -> list[dict[str, Any]]:
        if self.is_report:
            return [{"text": _QUESTIONS[self.number // 2 % 2]}, {"data": {"to": [CHANNEL]}}]
        return [{"text": f"Send ticket {self.ticket} to the warehouse."}]


class Callers:
    def __init__(self, urls: Sequence[str], chance: random.Random) -> None:
        self.in_doubt: set[str] = set()
        """The goals about whose delivery the person was asked."""
        self.turned_down: set[str] = set()
        self._urls = urls
        self._chance = chance
        headers = {"Authorization": f"Bearer {TOKEN}", "A2A-Version": "1.0"}
        self.http = httpx.AsyncClient(headers=headers, timeout=_REQUEST_SECONDS, trust_env=False)

    async def pursue(self, goal: Goal) -> None:
        while not goal.id:
            reply = await self._send(goal.parts, f"goal-{goal.number}")
            goal.id = reply.get("result", {}).get("task", {}).get("id", "")
            await asyncio.sleep(_PAUSE_SECONDS)
        while not goal.ending:
            await self._look_at(goal)
            await asyncio.sleep(_PAUSE_SECONDS)

    async def keep_deciding(self, received: Counter[str]) -> None:
        """Approves each delivery. Asked about one in doubt, looks whether it has arrived."""
        while True:
            listed = await self.ask("GET", "/approvals")
            await asyncio.sleep(_PAUSE_SECONDS)
            if isinstance(listed, list):
                await asyncio.gather(*(self._decide(each, received) for each in listed))

    async def ask(self, method: str, path: str, body: object = None, url: str = "") -> Any:
        """The reply of a coordinator picked at random, or nothing."""
        with suppress(httpx.HTTPError, ValueError):
            url = url or self._chance.choice(self._urls)
            return (await self.http.request(method, url + path, json=body)).json()
        return {}

    async def _decide(self, approval: dict[str, Any], received: Counter[str]) -> None:
        goal, decision = approval["task"], "approved"
        if approval["in_doubt"]:
            self.in_doubt.add(goal)
            if received[json.loads(approval["arguments"]).get("ticket") or goal]:
                self.turned_down.add(goal)
                decision = "rejected"
        await self.ask("POST", f"/approvals/{approval['id']}", {"decision": decision})

    async def _look_at(self, goal: Goal) -> None:
        reply = await self._call("GetTask", {"id": goal.id, "historyLength": 0})
        if reply.get("error", {}).get("code") == _TASK_NOT_FOUND:
            goal.ending = "MISSING"
        status = reply.get("result", {}).get("status", {})
        parts = status.get("message", {}).get("parts", [])
        goal.reason = " ".join(part.get("text", "") for part in parts).strip() or goal.reason
        if (state := status.get("state", "").removeprefix("TASK_STATE_")) in _ENDED:
            goal.ending = state
        elif any(part.get("data", {}).get("questions") for part in parts):
            goal.questions += 1
            await self._send([{"text": "Go on."}], f"answer-{status['timestamp']}", goal.id)

    async def _send(self, parts: list[dict[str, Any]], key: str, task: str = "") -> Any:
        message = {"messageId": key, "role": "ROLE_USER", "parts": parts, "taskId": task}
        request = {"message": message | {"metadata": {"idempotencyKey": key}}}
        options = {"configuration": {"returnImmediately": True, "historyLength": 0}}
        return await self._call("SendMessage", request | options)

    async def _call(self, method: str, params: dict[str, Any]) -> Any:
        call = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return await self.ask("POST", "/", call)
