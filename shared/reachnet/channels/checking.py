"""Checks a channel's set-up, for the operator."""

from uuid import uuid4

from reachnet.channels.carrier import PHRASES, Parcel, Shipment
from reachnet.channels.catalog import carrier_for, consign
from reachnet.channels.settings import Channel
from reachnet.contracts.base import Contract
from reachnet.errors import ReachError
from reachnet.identity.caller import OPERATOR


class Finding(Contract):
    name: str
    kind: str
    users: list[str]
    destination: str = ""
    """Empty if the set-up is wrong."""
    ok: bool = True
    detail: str = ""


async def look_at(name: str, channel: Channel) -> Finding:
    """It uses no network."""
    users = list(dict.fromkeys([OPERATOR, *channel.users]))
    try:
        destination = await carrier_for(channel).destination(OPERATOR)
    except ReachError as error:
        return Finding(name=name, kind=channel.kind, users=users, ok=False, detail=str(error))
    return Finding(name=name, kind=channel.kind, users=users, destination=destination.shown)


async def try_out(name: str, channel: Channel, send: bool) -> Finding:
    if not (finding := await look_at(name, channel)).ok:
        return finding
    try:
        detail = await (_send_test(name, channel) if send else carrier_for(channel).probe())
    except ReachError as error:
        return finding.model_copy(update={"ok": False, "detail": str(error)})
    return finding.model_copy(update={"detail": detail})


async def _send_test(name: str, channel: Channel) -> str:
    carrier, text = carrier_for(channel), PHRASES.say("en", "test_text", channel=name)
    packed = carrier.pack(Parcel(PHRASES.say("en", "test_subject"), [text]), "test", "en")
    consignment = consign(name, channel, await carrier.destination(OPERATOR), packed)
    shipment = Shipment(uuid4().hex, "test", OPERATOR, consignment, packed.files)
    return f"A test message was sent: {await carrier.send(shipment, 0)}"
