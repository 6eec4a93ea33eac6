"""Sends a published report through the operator's channels, for the coordinator."""

from dataclasses import replace

from reachnet.a2a.agent import Failed
from reachnet.a2a.content import Content, File
from reachnet.channels.catalog import require_channel
from reachnet.channels.node import channel_nodes
from reachnet.channels.parcels import as_argument
from reachnet.channels.rendering import title_of
from reachnet.channels.settings import GrantedChannel
from reachnet.contracts.action import ActionResult
from reachnet.contracts.base import JsonObject
from reachnet.contracts.delivery import DeliveryRequest
from reachnet.errors import ConfigurationError, UsageError
from reachnet.nodes.context import CallContext
from reachnet.nodes.result import PlannedCall
from reachnet.runtime import Runtime
from reachnet.stamp import without_stamp


class Deliverer:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        grants = dict.fromkeys(runtime.settings.channels, GrantedChannel())
        self._nodes = channel_nodes(grants, runtime)
        runtime.executor.grant(self._nodes.values())

    async def serve(
        self, request: DeliveryRequest, files: list[File], context: CallContext
    ) -> Content | Failed:
        if context.caller.grant is None:
            raise UsageError("Channels are used through the coordinator. Give a goal with `to`.")
        if request.markdown is None:
            for name in request.channels:
                await self._check(name, context.caller.user)
            return Content.of(ActionResult(summary=""))
        [name], context = request.channels, replace(context, language=request.language)
        if name not in self._nodes:
            # It was there when the goal began, so the network has restarted with another file.
            cause = f"The network's reach.toml has no [channels.{name}]."
            question = context.say("permission", node=name, cause=cause)
            context.ask(f"channel:{len(context.answers)}", question)
        return await self._deliver(name, request, files, context)

    async def _check(self, name: str, user: str) -> None:
        require_channel(self._runtime.settings.channels, name, user)
        try:
            await self._nodes[name].carrier.destination(user)
        except ConfigurationError as error:
            raise ConfigurationError(f"The channel {name} cannot be used. {error}") from error

    async def _deliver(
        self, name: str, request: DeliveryRequest, files: list[File], context: CallContext
    ) -> Content | Failed:
        node, markdown = self._nodes[name], without_stamp(request.markdown or "")
        arguments: JsonObject = {
            "subject": title_of(markdown) or request.subject,
            "text": markdown,
            "format": "markdown",
            "files": list(map(as_argument, node.carrier.wanted(files))),
        }
        call = PlannedCall(id="deliver", node=name, arguments=arguments)
        receipt = await node.receipt(await self._runtime.executor.call(call, context), context.task)
        told = receipt.told(context.language)
        content = Content.of(ActionResult(summary=told, deliveries=[receipt]), told)
        return content if receipt.state == "sent" else Failed(told, content)
