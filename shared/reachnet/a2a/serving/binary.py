"""`SendMessage` in protobuf's own encoding, which a coordinator uses for its dispatches."""

from a2a.types import SendMessageRequest, SendMessageResponse, Task
from a2a.utils.errors import A2AError
from google.protobuf.message import DecodeError
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from reachnet.a2a.serving.calls import CallReader
from reachnet.a2a.serving.guarded import guarded_route
from reachnet.a2a.serving.handler import Handler
from reachnet.a2a.shortcut import BINARY_PATH, BINARY_TYPE
from reachnet.errors import UsageError


def binary_route(handler: Handler, reader: CallReader) -> Route:
    async def send(request: Request) -> Response:
        try:
            params = SendMessageRequest.FromString(await request.body())
            params.DiscardUnknownFields()
            reply = await handler.on_message_send(params, reader.build(request))
        except DecodeError as error:
            raise UsageError("The body is not a SendMessageRequest in protobuf.") from error
        except A2AError as error:
            raise UsageError(error.message) from error
        if isinstance(reply, Task):
            response = SendMessageResponse(task=reply)
        else:
            response = SendMessageResponse(message=reply)
        return Response(response.SerializeToString(), media_type=BINARY_TYPE)

    return guarded_route("POST", BINARY_PATH, "submit", send)
