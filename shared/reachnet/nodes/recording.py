"""What the audit log, the metrics and the trace are told of one call."""

import asyncio
import time
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager, suppress

from pydantic import JsonValue

from reachnet.audit.log import AuditLog
from reachnet.contracts.base import JsonObject
from reachnet.errors import InputRequired, NodeError, ReachError, StoreError
from reachnet.nodes.context import Call
from reachnet.nodes.result import NodeResult, PlannedCall
from reachnet.nodes.runner import Runner
from reachnet.telemetry.spans import Span


class Recording:
    def __init__(
        self, audit: AuditLog, call: PlannedCall, running: Call, runner: Runner | None
    ) -> None:
        """`runner` is None for a node that does not exist, whose name is anyone's text."""
        self.call = call
        self.running = running
        self.cached = False
        self.began: float | None = None
        self._has_ended = False
        self._audit = audit
        self._runner = runner
        self._private = bool(runner and runner.definition.private)
        self._is_dispatch = bool(runner and runner.definition.type == "agent")
        name = call.node if runner else "unknown"
        self.span = Span(name, running.context.goal, "client" if self._is_dispatch else "internal")

    def approval(self, approval: str, state: str) -> None:
        # A task passes here again each time that it resumes.
        self._write("approval", {"approval": approval, "result": state}, f"{approval}:{state}")

    def effect(self) -> Awaitable[None]:
        """Await it, in place of `start`, before a call that may change something."""
        self.began = time.perf_counter()
        return self._write("dispatch" if self._is_dispatch else "effect", {})

    def start(self) -> None:
        self.began = time.perf_counter()
        if self._is_dispatch:
            self._write("dispatch", {})

    @contextmanager
    def interruptions(self) -> Iterator[None]:
        """Records a call that ends with no result."""
        try:
            yield
        except InputRequired:
            if self.began:  # One that waits for its approval has not been made yet.
                self.end(None, "paused")
            raise
        except ReachError as error:
            self.end(str(error), error.code if isinstance(error, NodeError) else "failed")
            raise
        except asyncio.CancelledError:
            if not self._has_ended:
                self.end(None, "interrupted")
            raise

    async def result(self, result: NodeResult) -> None:
        failure = result.failure
        value, code = (failure.message, failure.code) if failure else (result.value, None)
        written = self.end(value, code)
        if self._is_dispatch:
            # The goal's step is stored in another database, and a crash must not keep only that.
            with suppress(StoreError):
                await written

    def end(self, value: JsonValue, failure: str | None = None) -> Awaitable[None]:
        self._has_ended, usage = True, self.running.usage
        seconds = time.perf_counter() - self.began if self.began else 0.0
        fields: JsonObject = {
            "result": self.running.disclosed if self._private else value,
            "failure": failure,
            "seconds": round(seconds, 4),
            "tokens": usage.tokens,
            "usd": usage.usd,
        }
        self.span.failure = None if failure == "paused" else failure
        self.span.attributes["reach.tokens"] = usage.tokens
        self._audit.metrics.note_call(
            self.span.name, failure or "ok", seconds, usage.tokens, usage.usd
        )
        return self._write("call", fields | {"cached": True} if self.cached else fields)

    def _write(self, event: str, fields: JsonObject, once: str | None = None) -> Awaitable[None]:
        context = self.running.context
        shared: JsonObject = {
            **context.parties,
            "call": self.call.id,
            "node": self.call.node,
            "arguments": {} if self._private else self.call.arguments,
            "sandbox": self._runner.sandbox if self._runner else None,
        }
        return self._audit.write(event, context.goal, shared | fields, once, context.withheld)
