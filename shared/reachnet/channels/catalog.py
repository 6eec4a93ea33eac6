"""The channels that the operator has configured, and who may use them."""

from collections.abc import Mapping

from reachnet.channels.carrier import PHRASES, Carrier, Destination, Parcel
from reachnet.channels.parcels import PARAMETERS
from reachnet.channels.settings import Channel, GrantedChannel
from reachnet.contracts.base import sha256
from reachnet.contracts.delivery import Consignment, Enclosure
from reachnet.errors import ConfigurationError, UsageError
from reachnet.nodes.definition import NodeDefinition

# Under the limit on one dispatch, so that a slow delivery is never taken for a hung agent.
_SECONDS = 280


def require_channel(channels: Mapping[str, Channel], name: str, user: str) -> Channel:
    """A channel that the user may not use looks like one that does not exist."""
    usable = {name: channel for name, channel in channels.items() if channel.serves(user)}
    if name not in usable:
        choice = f"Choose from: {', '.join(usable)}." if usable else ""
        fix = (
            f"The operator adds one in reach.toml, as [channels.NAME] with {user} among its users."
        )
        raise UsageError(f"There is no channel {name[:80]!r} for {user}. {choice or fix}")
    return usable[name]


def carrier_for(channel: Channel) -> Carrier:
    match channel.kind:
        case "email":
            from reachnet.channels.mail import Mail

            return Mail(channel)
        case "git":
            from reachnet.channels.git import Git

            return Git(channel)
    from reachnet.channels.chat import Chat
    from reachnet.channels.webhook import Webhook

    return Webhook(channel) if channel.kind == "webhook" else Chat(channel)


def definition_of(name: str, channel: Channel, grant: GrantedChannel) -> NodeDefinition:
    key = f"{channel.kind}_examples"
    usual = f"{PHRASES.say('en', key)}|{PHRASES.say('zh', key)}".split("|")
    return NodeDefinition(
        id=name,
        type="function",
        protocol="python",
        description=grant.description or PHRASES.say("en", channel.kind),
        examples=grant.examples or usual,
        triggers=grant.triggers,
        visibility=grant.visibility,
        parameters=PARAMETERS,
        dangerous=True,
        timeout_seconds=_SECONDS,
    )


def granted_definitions(
    grants: Mapping[str, GrantedChannel], channels: Mapping[str, Channel]
) -> list[NodeDefinition]:
    if unknown := [name for name in grants if name not in channels]:
        raise ConfigurationError(
            f"it is granted the channel {unknown[0]}, and reach.toml in the working folder has no "
            f"[channels.{unknown[0]}]."
        )
    return [definition_of(name, channels[name], grant) for name, grant in grants.items()]


def consign(name: str, channel: Channel, destination: Destination, packed: Parcel) -> Consignment:
    return Consignment(
        channel=name,
        kind=channel.kind,
        destination=destination.shown,
        fingerprint=sha256(destination.exact)[:16],
        subject=packed.subject,
        format=packed.format,
        messages=packed.messages,
        files=[
            Enclosure(
                name=file.name,
                media_type=file.media_type,
                bytes=len(file.content),
                sha256=sha256(file.content),
            )
            for file in packed.files
        ],
        note=packed.note,
    )
