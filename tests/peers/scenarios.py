"""An agent that acts out what the A2A conformance kit asks for, by the start of a messageId.

`python -m tests.peers.scenarios PORT` serves it on the real serving core.
"""

import asyncio
import sys

from a2a.types import Message

from reachnet.a2a.agent import Assignment, Service
from reachnet.a2a.content import Content, File
from reachnet.a2a.serving.process import run_alone
from reachnet.a2a.serving.store import TaskStore
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller
from reachnet.runtime import Runtime
from reachnet.sources.links import Link
from tests.support.serving import Scripted

_FILE = Content(files=[File("output.txt", b"A file.", "text/plain")])
_LINK = File("output.txt", b"", "text/plain", Link.to("http://127.0.0.1/output.txt"))
_RESULTS = {
    "tck-artifact-text": Content("Generated text content"),
    "tck-artifact-file-url": Content(files=[_LINK]),
    "tck-artifact-file": _FILE,
    "tck-artifact-data": Content(data={"key": "value", "count": 42}),
    "tck-stream-artifact-text": Content("Streamed text content"),
    "tck-stream-artifact-file": _FILE,
}


class Scenarios(Scripted):
    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime, self._act)
        self._store = TaskStore(runtime.database)

    async def reply(self, message: Message, caller: Caller) -> Content | None:
        is_direct = message.message_id.startswith("tck-message-response")
        return Content("Direct message response") if is_direct else None

    async def _act(self, assignment: Assignment) -> Content:
        context = assignment.context
        history = (await self._store.load(context.task, context.caller.user)).task.history
        asked = history[-1].message_id
        if asked.startswith("tck-input-required"):
            context.ask(str(len(history)), "What next?")
        if asked.startswith("tck-reject-task"):
            raise UsageError("rejected")
        if asked.startswith("test-resubscribe-message-id"):
            await asyncio.sleep(4)
        fitting = (result for start, result in _RESULTS.items() if asked.startswith(start))
        return next(fitting, Content("Done."))


if __name__ == "__main__":
    run_alone(Service("scenarios", Scenarios), int(sys.argv[1]))
