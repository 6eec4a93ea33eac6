"""What the command says, in the language of the goal."""

from collections.abc import Callable
from functools import partial

from reachnet.text.messages import message_for
from reachnet.text.phrasebook import Phrasebook, spoken_language

PHRASES = Phrasebook("reachnet_cli")


def wording_for(goal: str) -> Callable[..., str]:
    return partial(PHRASES.say, spoken_language(goal))


def wording_around(goal: str, message: str) -> Callable[..., str]:
    """For a phrase whose `reason` is an agent's message. The whole line is in one language."""
    language, reason = message_for(spoken_language(goal), message)
    return partial(PHRASES.say, language, reason=reason)
