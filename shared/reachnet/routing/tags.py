"""A candidate as the tags of a skill on a card, and back."""

from a2a.types import AgentSkill

from reachnet.a2a.cards import (
    ACTION_TAG,
    CHANGES_TAG,
    DATED_TAG,
    PATTERN_TAG,
    TRIGGER_TAG,
    VALUE_TAG,
)
from reachnet.routing.candidate import Candidate


def tags_of(offer: Candidate) -> list[str]:
    return [
        ACTION_TAG,
        *([] if offer.answers else [CHANGES_TAG]),
        *(TRIGGER_TAG + trigger for trigger in offer.triggers),
        *(f"{PATTERN_TAG}{name}={pattern}" for name, pattern in offer.patterns.items()),
        *(VALUE_TAG + value for value in offer.values),
        *(DATED_TAG + noun for noun in offer.dated),
    ]


def candidate_of(skill: AgentSkill, is_trusted: bool) -> Candidate:
    """A stranger's tags could claim any request, and its patterns could run for ever."""

    def tagged(start: str) -> list[str]:
        tags = skill.tags if is_trusted else ()
        return [tag.removeprefix(start) for tag in tags if tag.startswith(start)]

    return Candidate(
        name=skill.id,
        description=skill.description,
        examples=list(skill.examples),
        acts=CHANGES_TAG in skill.tags,
        triggers=tagged(TRIGGER_TAG),
        patterns=dict(tag.partition("=")[::2] for tag in tagged(PATTERN_TAG)),
        values=tagged(VALUE_TAG),
        dated=tagged(DATED_TAG),
    )
