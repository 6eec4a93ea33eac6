"""Runs one node within its bounds: schemas, rate limit, time-out, retries and size cap."""

import asyncio
import logging
import os
import random

from aiolimiter import AsyncLimiter
from pydantic import JsonValue
from pydantic_core import to_json

from reachnet.contracts.base import Contract, JsonObject
from reachnet.errors import NodeError, ReachError, Signal
from reachnet.nodes.context import Call
from reachnet.nodes.definition import Confinement, Node
from reachnet.nodes.function import FunctionNode
from reachnet.nodes.health import Health
from reachnet.nodes.schema import Schema, deeper_than

RETRY_DELAYS = (1.0, 2.0, 4.0)
MAX_RETRY_AFTER = 60.0
MAX_RESULT_DEPTH = 64

_log = logging.getLogger(__name__)


class Runner:
    def __init__(self, node: Node, max_argument_depth: int) -> None:
        self.definition = definition = node.definition
        self.health = Health(definition.id)
        ours = isinstance(node, FunctionNode) and issubclass(node.takes, Contract)
        self.parameters = Schema(definition.parameters, f"'parameters' of {definition.id}", ours)
        self._returns = Schema(definition.returns or {}, f"'returns' of {definition.id}", ours)
        policy = node.confinement or Confinement(isolation="none")
        self.sandbox: JsonObject = policy.model_dump(mode="json", exclude_defaults=True)
        self.secrets = [os.environ.get(name, "") for name in policy.variables]
        self._node = node
        self._max_argument_depth = max_argument_depth
        rate = definition.calls_per_second
        self._limiter = AsyncLimiter(1, 1 / rate) if rate else None

    def validate(self, arguments: JsonObject) -> JsonObject:
        name = self.definition.id
        if deeper_than(arguments, self._max_argument_depth):
            limit = self._max_argument_depth
            raise NodeError("invalid_arguments", f"{name}: arguments nest deeper than {limit}.")
        coerced = self.parameters.coerce(arguments)
        if problems := self.parameters.problems(coerced):
            raise NodeError("invalid_arguments", f"{name}: {'; '.join(map(str, problems[:3]))}.")
        assert isinstance(coerced, dict)
        return coerced

    async def seal(self, arguments: JsonObject, call: Call) -> JsonObject:
        return await self._node.seal(arguments, call)

    async def run(self, arguments: JsonObject, call: Call) -> JsonValue:
        meter = call.context.meter
        try:
            async with asyncio.timeout(meter.seconds_left):
                return self._normalize(await self._retry(arguments, call))
        except TimeoutError:
            meter.check()
            raise self._timed_out(call) from None

    async def _retry(self, arguments: JsonObject, call: Call) -> JsonValue:
        # A loop, since to set tenacity up costs more than many a call does.
        retries = len(RETRY_DELAYS) if self.definition.idempotent else 0
        for attempt in range(1, retries + 1):
            try:
                return await self._attempt(arguments, call)
            except NodeError as error:
                if not error.transient or (error.retry_after or 0) > MAX_RETRY_AFTER:
                    raise
                await asyncio.sleep(delay_after(attempt, error))
        return await self._attempt(arguments, call)

    async def _attempt(self, arguments: JsonObject, call: Call) -> JsonValue:
        if self._limiter:
            await self._limiter.acquire()
        try:
            async with asyncio.timeout(self.definition.timeout_seconds):
                return await self._node.run(arguments, call)
        except TimeoutError:
            raise self._timed_out(call) from None
        except (ReachError, Signal):
            raise
        except Exception as error:
            name = self.definition.id
            _log.exception("Node %s crashed", name)
            raise NodeError("failed", call.context.say("crashed", node=name)) from error

    def _timed_out(self, call: Call) -> NodeError:
        node, seconds = self.definition.id, self.definition.timeout_seconds
        key = "timed_out" if self.definition.idempotent else "timed_out_in_doubt"
        return NodeError("timeout", call.context.say(key, node=node, seconds=seconds))

    def _normalize(self, value: JsonValue) -> JsonValue:
        name, limit = self.definition.id, self.definition.max_result_bytes
        if deeper_than(value, MAX_RESULT_DEPTH):
            raise NodeError("too_large", f"{name}'s result nests deeper than {MAX_RESULT_DEPTH}.")
        try:
            size = len(to_json(value))
        except ValueError as error:
            raise NodeError("invalid_result", f"{name}'s result is not valid JSON.") from error
        if size > limit:
            raise NodeError("too_large", f"{name}'s result is over its limit of {limit:,} bytes.")
        if self.definition.returns is None:
            return value
        normalized = self._returns.coerce(value)
        if problems := self._returns.problems(normalized):
            raise NodeError("invalid_result", f"{name}'s result breaks its schema: {problems[0]}.")
        return normalized


def delay_after(attempt: int, error: BaseException | None) -> float:
    asked = (error.retry_after or 0) if isinstance(error, NodeError) else 0
    planned = RETRY_DELAYS[min(attempt, len(RETRY_DELAYS)) - 1]
    return max(asked, planned * random.uniform(0.8, 1.2))
