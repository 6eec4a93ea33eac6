"""A channel as a dangerous node: it settles what is approved, sends it once and gives a receipt."""

import logging
import re
from collections.abc import Mapping

from pydantic import JsonValue
from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, stop_before_delay

from reachnet.a2a.content import File
from reachnet.channels.carrier import Shipment, Unsure, failure
from reachnet.channels.catalog import carrier_for, consign, definition_of, require_channel
from reachnet.channels.naming import outgoing_of
from reachnet.channels.parcels import read_parcel
from reachnet.channels.progress import Progress
from reachnet.channels.settings import GrantedChannel
from reachnet.contracts.base import JsonObject, canonical_json, sha256
from reachnet.contracts.delivery import Consignment, DeliveryReceipt, DeliveryState
from reachnet.errors import ConfigurationError, InDoubt, NodeError, PermissionNeeded, UsageError
from reachnet.nodes import runner
from reachnet.nodes.context import Call
from reachnet.nodes.definition import Confinement, Node, NodeDefinition
from reachnet.nodes.result import NodeResult
from reachnet.runtime import Runtime
from reachnet.text.worded import said

_PATIENCE_SECONDS = 90
# A receipt that is in doubt says this itself.
_WARNING = re.compile(
    r" (?:It|The request|The earlier attempt) may have (?:arrived|taken effect)\."
    r"|上一次执行可能已经生效。|(?:请求|邮件)可能已经送达。"
)

_log = logging.getLogger(__name__)


def channel_nodes(
    grants: Mapping[str, GrantedChannel], runtime: Runtime
) -> dict[str, "ChannelNode"]:
    return {name: ChannelNode(name, grant, runtime) for name, grant in grants.items()}


class ChannelNode(Node):
    def __init__(self, name: str, grant: GrantedChannel, runtime: Runtime) -> None:
        self._name, self._runtime = name, runtime
        self._channel = channel = runtime.settings.channels[name]
        self._progress = Progress(runtime.database)
        self.carrier = carrier_for(channel)
        self.definition = definition_of(name, channel, grant)
        self.confinement = Confinement(isolation="none", variables=channel.variables)

    async def seal(self, arguments: JsonObject, call: Call) -> JsonObject:
        context, user = call.context, call.context.caller.user
        try:
            require_channel({self._name: self._channel}, self._name, user)
            destination = await self.carrier.destination(user)
        except ConfigurationError as error:
            raise PermissionNeeded(str(error)) from error
        except UsageError as error:
            raise NodeError("denied", str(error)) from error
        parcel = read_parcel(arguments, await self._earlier(call))
        packed = self.carrier.pack(parcel, context.goal, context.language)
        await self._runtime.sources.put(
            outgoing_of(user), {f.name: f.content for f in packed.files}
        )
        return consign(self._name, self._channel, destination, packed).model_dump(mode="json")

    async def run(self, arguments: JsonObject, call: Call) -> JsonValue:
        consignment, context = Consignment.model_validate(arguments), call.context
        delivery, user = _id_of(context.task, call.id, consignment), context.caller.user
        files = await self._files(consignment, user)
        shipment = Shipment(delivery, context.goal, user, consignment, files)
        for part in range(
            (await self._progress.of(delivery)).parts, self.carrier.parts(consignment)
        ):
            try:
                reference: str = await _retrying()(self.carrier.send, shipment, part)
            except Unsure as error:
                _log.warning("Delivery %s through %s is in doubt: %s", delivery, self._name, error)
                cause = str(said(error, context.language))
                await self._progress.note_doubt(context.task, delivery, cause)
                raise InDoubt(cause) from error
            await self._progress.note(context.task, delivery, part, reference)
        return (await self._receipt(delivery, consignment, "sent")).model_dump(mode="json")

    async def receipt(self, result: NodeResult, task: str) -> DeliveryReceipt:
        """For a call of this node, however it ended."""
        fault, call = result.failure, result.call
        if isinstance(result.value, dict) and result.value.get("channel") == self._name:
            return DeliveryReceipt.model_validate(result.value)
        pocket = await self._runtime.pockets.open(task, call.id)
        sealed = (pocket.result or result).call.arguments
        state: DeliveryState = "sent"  # By a rehearsal's stand-in.
        if fault:
            was_cut_short = pocket.attempts > 1
            state = "rejected" if fault.code == "rejected" else "failed"
            state = "in_doubt" if was_cut_short or fault.code == "timeout" else state
        note = fault.message if fault else ""
        if not (consignment := Consignment.of(canonical_json(sealed))):
            return DeliveryReceipt(
                channel=self._name, kind=self._channel.kind, state=state, note=note
            )
        return await self._receipt(_id_of(task, call.id, consignment), consignment, state, note)

    async def _receipt(
        self, delivery: str, consignment: Consignment, state: DeliveryState, note: str = ""
    ) -> DeliveryReceipt:
        arrived = await self._progress.of(delivery)
        if state == "in_doubt":
            note = _WARNING.sub("", f"{arrived.doubt} {note}").strip()
        return DeliveryReceipt(
            id=delivery,
            channel=self._name,
            kind=consignment.kind,
            destination=consignment.destination,
            state=state,
            at=arrived.at,
            sha256=consignment.hash,
            reference=arrived.reference,
            parts=self.carrier.parts(consignment),
            parts_sent=arrived.parts,
            note=note or consignment.note,
        )

    async def _earlier(self, call: Call) -> list[JsonValue]:
        """The results of skills, and not of the agent's own routing or its model's turns."""
        definitions, values = self._runtime.executor.definitions, []
        for name, pocket in (await self._runtime.pockets.of_task(call.context.task)).items():
            if name == call.id:
                break
            node = definitions.get(pocket.result.call.node) if pocket.result else None
            if pocket.result and node and _is_skill(node):
                values.append(pocket.result.value)
        return values

    async def _files(self, consignment: Consignment, user: str) -> list[File]:
        files = []
        for each in consignment.files:
            content = await self._runtime.sources.get(outgoing_of(user), each.name, each.sha256)
            if content is None:
                raise failure("failed", "not_stored", name=each.name)
            files.append(File(each.name, content, each.media_type))
        return files


def _is_skill(node: NodeDefinition) -> bool:
    """A procedure's skills may be internal, as the agent's own nodes are."""
    is_offered = node.visibility == "public" and node.type != "chat_model"
    return is_offered or node.type in ("command", "http", "browser")


def _retrying() -> AsyncRetrying:
    def is_unsent_for_now(error: BaseException) -> bool:
        return isinstance(error, NodeError) and error.transient and not isinstance(error, Unsure)

    return AsyncRetrying(
        retry=retry_if_exception(is_unsent_for_now),
        stop=stop_after_attempt(1 + len(runner.RETRY_DELAYS))
        | stop_before_delay(_PATIENCE_SECONDS),
        wait=lambda state: runner.delay_after(
            state.attempt_number, state.outcome.exception() if state.outcome else None
        ),
        reraise=True,
    )


def _id_of(task: str, call: str, consignment: Consignment) -> str:
    return sha256(f"{task} {call} {consignment.hash}")[:32]
