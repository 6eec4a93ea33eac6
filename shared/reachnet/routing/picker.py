"""Has a chat model choose among the few candidates that the classifier could not tell apart."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from reachnet.models.chat import ChatModel
from reachnet.models.prompt import Prompt, describe_offer, instructions
from reachnet.nodes.context import CallContext
from reachnet.routing.candidate import Candidate
from reachnet.text.patterns import lazy_regex

_PLAIN_NAME = lazy_regex(r"[\w.:/-]{1,64}")


class _Choice(BaseModel):
    choice: str | None


class ModelPicker:
    def __init__(self, chat: ChatModel) -> None:
        self._chat = chat

    async def pick(
        self, request: str, candidates: Sequence[Candidate], context: CallContext, call_id: str
    ) -> str | None:
        """One of the candidates' names, or none. A model that fails raises `NodeError`."""
        if not candidates:
            return None
        offered = {
            _label(number, candidate): candidate for number, candidate in enumerate(candidates)
        }
        texts = {
            f"candidate {label}": describe_offer(
                label, offer.description, offer.cannot, offer.avoid_when
            )
            for label, offer in offered.items()
        }
        texts["request"] = request
        prompt = Prompt(instructions("reachnet.models", "picking"), texts, shows_form=True)
        reply = await self._chat.ask(prompt, _choice_among(tuple(offered)), context, call_id)
        return offered[reply.choice].name if reply.choice else None


def _label(number: int, candidate: Candidate) -> str:
    """Labels go into the schema, outside the fence, so a name that could be a sentence does not."""
    return candidate.name if _PLAIN_NAME.fullmatch(candidate.name) else f"unnamed-{number + 1}"


@lru_cache(maxsize=128)
def _choice_among(labels: tuple[str, ...]) -> type[_Choice]:
    label: Any = Literal[labels]
    return create_model("Choice", __base__=_Choice, choice=(label | None, ...))
