"""Puts the things that "the second one", "the other" and "both" stand for in their place."""

from dataclasses import replace

from reachnet.skills.placeholders import as_text
from reachnet.skills.results import parsed_or_none
from reachnet.text.pointers import pointers_in
from reachnet.text.references import codes_in
from reachnet_agents.worker.recollection import FRESH_SECONDS, Recollection

_SITTING_SECONDS = 3600
"""What was spoken of this long before the last thing is not counted with it."""


def with_things_named(recollection: Recollection) -> Recollection:
    """Unchanged if any of them is unsure, which leaves the worker to ask."""
    request = recollection.request
    pointers = [] if codes_in(request) else pointers_in(request, recollection.noun)
    if not pointers or not (turns := _turns(recollection)):
        return recollection
    things, in_focus = _in_view(turns), turns[0]
    parts: list[str] = []
    pointed: list[str] = []
    position = 0
    for pointer in pointers:
        if not (in_focus := pointer.among(things, in_focus)):
            return recollection
        parts += [request[position : pointer.start], " and ".join(in_focus)]
        pointed, position = [*pointed, *in_focus], pointer.end
    named = " ".join(filter(None, map(str.strip, [*parts, request[position:]])))
    is_other = any(pointer.kind == "other" for pointer in pointers)
    return replace(recollection, request=named, pointed=pointed, is_on_the_other=is_other)


def _turns(recollection: Recollection) -> list[list[str]]:
    """What each task named, newest first, back to one that was about anything else."""
    turns, kinds, latest = [], set(), recollection.scenes[:1]
    for scene in recollection.scenes:
        named = [each for subject in scene.subjects for each in subject.identifiers.items()]
        kinds |= {name for name, _ in named}
        is_recent = latest[0].at - scene.at <= _SITTING_SECONDS
        is_fresh = recollection.now - scene.at <= FRESH_SECONDS
        if len(kinds) != 1 or kinds & {*scene.unsaid} or not (is_recent and is_fresh):
            break
        turns.append([as_text(parsed_or_none(text)) for _, text in named])
    # A name of several words would not be read back as one value.
    return [] if any(" " in thing for turn in turns for thing in turn) else turns


def _in_view(turns: list[list[str]]) -> list[str]:
    """The last list, while talk has kept to it, or else all of them in the order they came up."""
    since: set[str] = set()
    for turn in turns:
        since.update(turn)
        if turn[1:] and since == set(turn):
            return turn
    return list(dict.fromkeys(thing for turn in reversed(turns) for thing in turn))
