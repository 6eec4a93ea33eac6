"""A subtask in plain words, for an agent that knows nothing of our contracts."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from reachnet.contracts.draft import Rework, WritingRequest
from reachnet.contracts.evidence import Evidence
from reachnet.contracts.intent import Constraints
from reachnet.contracts.standards import Standard
from reachnet.models.neutralizing import neutralize
from reachnet.standards.screening import conceal
from reachnet.text.language import Language
from reachnet.text.phrasebook import Phrasebook, spoken_language

_PHRASES = Phrasebook("reachnet_coordinator.outsiders")
_STATED = ("max_sentences", "max_words", "sections", "compare", "forbidden_terms", "as_list")
_MAX_FAULTS = 30


def research_brief(question: str) -> str:
    return _PHRASES.say(spoken_language(question), "research", question=question)


def writing_brief(request: WritingRequest, standards: Sequence[Standard]) -> str:
    """Evidence is numbered by its place. It goes without its file's name, and with no secret."""
    constraints, language = request.intent.constraints, request.intent.constraints.language
    say = partial(_PHRASES.say, language)
    if constraints.share < 1 and not constraints.max_sentences:
        most = math.ceil(constraints.share * len(request.evidence))
        constraints = constraints.model_copy(update={"max_sentences": most})
    rules = [*_rules(constraints), *[say("quotes_only")] * request.quotes_only]
    shown = [say("evidence"), *_numbered(request.evidence, language)]
    if request.rework:
        shown += ["", *_reworking(request.rework, request.evidence, language)]
    material = neutralize(conceal("\n".join(shown), standards))
    parts = [say("write", goal=request.intent.goal), " ".join(rules), material]
    return "\n\n".join(filter(None, parts))


def _rules(constraints: Constraints) -> Iterator[str]:
    say = partial(_PHRASES.say, constraints.language)
    for name in _STATED:
        if value := getattr(constraints, name):
            yield say(
                name, value=say("separator").join(value) if isinstance(value, list) else value
            )


def _numbered(evidence: Sequence[Evidence], language: Language) -> Iterator[str]:
    above: list[str] = []
    for number, each in enumerate(evidence, start=1):
        if each.headings != above:
            above = each.headings
            yield ""
            if above:
                yield _PHRASES.say(language, "under", headings=" › ".join(above))
        yield f"[{number}] {each.text}"


def _reworking(rework: Rework, evidence: Sequence[Evidence], language: Language) -> Iterator[str]:
    """Each request opens a new task, so it holds all that the writer needs."""
    say, draft = partial(_PHRASES.say, language), rework.draft
    headings = [draft.title, *(section.heading for section in draft.sections)]
    yield say("rework")
    for failure in rework.failures[:_MAX_FAULTS]:
        text = "" if failure.heading is None else headings[failure.heading]
        text = text if failure.sentence is None else draft.sentences[failure.sentence].text
        key = "fault" if text else "fault_of_draft"
        yield say(key, text=text, standard=failure.standard, reason=failure.reason)
    yield from ["", say("draft")]
    markers = {each.id: f"[{number}]" for number, each in enumerate(evidence, start=1)}
    for section in draft.sections:
        if section.heading:
            yield f"> ## {section.heading}"
        for sentence in (each for block in section.blocks for each in block.sentences):
            cited = "".join(markers.get(name, "") for name in sentence.evidence)
            yield f"> {sentence.text} {cited}".rstrip()
