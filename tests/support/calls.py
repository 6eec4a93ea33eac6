"""Each A2A call as raw HTTP, on both bindings and in both versions."""

from dataclasses import dataclass

import httpx


@dataclass(frozen=True)
class Call:
    version: str
    path: str
    body: dict


def rpc(method: str, params: dict) -> Call:
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return Call("0.3" if "/" in method else "1.0", "/", body)


def sendings(task: str = "") -> list[Call]:
    """Every way to send a message."""
    named = {"messageId": "m"} | ({"taskId": task} if task else {})
    new = {"message": named | {"role": "ROLE_USER", "parts": [{"text": "Go"}]}}
    old = {"message": named | {"role": "user", "parts": [{"kind": "text", "text": "Go"}]}}
    old_rest = {"message": named | {"role": "ROLE_USER", "content": [{"text": "Go"}]}}
    return [
        *(rpc(method, new) for method in ("SendMessage", "SendStreamingMessage")),
        *(rpc(method, old) for method in ("message/send", "message/stream")),
        *(Call("1.0", f"/message:{verb}", new) for verb in ("send", "stream")),
        *(Call("0.3", f"/v1/message:{verb}", old_rest) for verb in ("send", "stream")),
    ]


STARTS = sendings()


async def make_call(http: httpx.AsyncClient, call: Call) -> httpx.Response:
    return await http.post(call.path, json=call.body, headers={"A2A-Version": call.version})
