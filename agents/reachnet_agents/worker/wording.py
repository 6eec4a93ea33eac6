"""What a worker says, in the language of the request. Others' text goes in as a code span."""

import re
from collections.abc import Iterable

from reachnet.routing.candidate import Candidate
from reachnet.text.messages import message_for
from reachnet.text.phrasebook import Phrasebook, spoken_language

_PHRASES = Phrasebook("reachnet_agents.worker")


class Wording:
    def __init__(self, request: str) -> None:
        self.language = spoken_language(request)

    def say(self, key: str, /, **fields: object) -> str:
        return _PHRASES.say(self.language, key, **fields)

    def stopped(self, reason: str) -> str:
        """Wholly in one language, which is the reason's own if that cannot be translated."""
        language, reason = message_for(self.language, reason)
        return _PHRASES.say(language, "stopped", reason=literal(reason))

    def listing(self, texts: Iterable[str]) -> str:
        return self.say("comma").join(map(literal, texts))


def menu(offers: Iterable[Candidate]) -> str:
    return "\n".join(
        f"{number}. {literal(offer.name)}: {literal(offer.description)}"
        for number, offer in enumerate(offers, 1)
    )


def literal(text: str) -> str:
    """The text as a Markdown code span, in which nothing is markup."""
    line = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+", " ", text).strip() or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"
