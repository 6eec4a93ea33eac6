"""A signed webhook, and what the chats have in common with it."""

import base64

from reachnet.channels.carrier import Carrier, Destination, Shipment, phrase
from reachnet.channels.robots import Robot
from reachnet.contracts.base import JsonObject


class Webhook(Carrier):
    @property
    def robot(self) -> Robot:
        channel = self.channel
        secrets = channel.url_variable, channel.secret_variable
        return Robot(channel.kind, phrase("the_channel"), *secrets, channel.timeout_seconds)

    async def destination(self, user: str) -> Destination:
        url = self.robot.url
        shown = f"{url.scheme}://{url.netloc.decode()}/… in ${self.channel.url_variable}"
        return Destination(shown, str(url))

    async def probe(self) -> str:
        await self.robot.connect()
        return "It accepts connections. Only --send tries the address and the secret."

    async def send(self, shipment: Shipment, part: int) -> str:
        consignment = shipment.consignment
        payload: JsonObject = {
            "event": "delivery",
            "id": shipment.id,
            "goal": shipment.goal,
            "subject": consignment.subject,
            "format": consignment.format,
            "text": "".join(consignment.messages),
            "files": [
                enclosure.model_dump() | {"base64": base64.b64encode(file.content).decode()}
                for enclosure, file in zip(consignment.files, shipment.files, strict=True)
            ],
        }
        return f"HTTP {await self.robot.post(payload, {'Idempotency-Key': shipment.id})}"
