"""Scripts for third parties that speak only text."""

import re
from collections.abc import Callable

from a2a.types import Part


class Talker:
    """Gives its replies in order, and then the last for ever. One may be a function of the text."""

    def __init__(self, *replies: str | Callable[[str], str]) -> None:
        self.heard: list[str] = []
        self._replies = list(replies)

    async def __call__(self, request, task) -> None:
        assert all(part.HasField("text") for part in request.message.parts)
        self.heard.append(request.get_user_input())
        reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        await task.add_artifact([Part(text=reply(self.heard[-1]) if callable(reply) else reply)])
        await task.complete()


def copying(brief: str) -> str:
    return " ".join(f"{text} [{n}]" for n, text in re.findall(r"(?m)^\[(\d+)\] (.+)$", brief))


def saying(task, text: str):
    return task.new_agent_message([Part(text=text)])
