"""A failed draft put right: its headings, its sentences, and then its shape as a whole."""

from collections.abc import Collection, Mapping, Sequence

from reachnet.contracts.draft import Draft, Rework, Section
from reachnet.contracts.verdict import Failure
from reachnet.text.sentences import asks
from reachnet_agents.writing.commission import Commission
from reachnet_agents.writing.composing import compose
from reachnet_agents.writing.excerpt import Line, lines_of
from reachnet_agents.writing.headings import labels, source_heading, title_of
from reachnet_agents.writing.reworking import Repair, is_too_long, repaired


def mended(
    rework: Rework,
    repairs: Sequence[Repair],
    rewritten: Mapping[int, Line],
    quotes: Sequence[Line],
    commission: Commission,
) -> Draft:
    failed = _failed_headings(rework)
    draft = _with_new_headings(rework.draft, failed, quotes, commission)
    draft = repaired(draft, repairs, rewritten, commission)
    lost = _headings(rework.draft) - _headings(draft)
    is_misshapen = any(map(_is_of_the_whole, rework.failures)) or is_too_long(draft, commission)
    if draft.sentences and not is_misshapen and lost.isdisjoint(commission.constraints.sections):
        return draft
    # Offering a failed quote again would only spend another round.
    barred = {repair.sentence.text for repair in repairs}
    asked = {each.text for each in rework.draft.sentences if asks(each.text)}
    barred |= asked - {each.text for each in draft.sentences}
    allowed = [line for line in quotes if line.text not in barred]
    if not allowed:
        return draft
    reshaped = _reshaped(draft, allowed, commission)
    return reshaped.model_copy(update={"fallback": draft.fallback})


def _is_of_the_whole(failure: Failure) -> bool:
    is_placed = failure.sentence is not None or failure.heading is not None
    return not is_placed and failure.standard != "headings_supported"


def _failed_headings(rework: Rework) -> set[int]:
    """The title is 0. A reviewer that does not say which heading failed has failed them all."""
    failed: set[int] = set()
    for failure in rework.failures:
        if failure.heading is not None:
            failed.add(failure.heading)
        elif failure.standard == "headings_supported":
            failed.update(range(len(rework.draft.sections) + 1))
    return failed


def _with_new_headings(
    draft: Draft, failed: Collection[int], quotes: Sequence[Line], commission: Commission
) -> Draft:
    """Each failed one gives way to the goal or the source's heading, and that to a label."""
    label = labels(commission.constraints.language)
    sections = []
    for number, section in enumerate(draft.sections, start=1):
        heading = section.heading
        if number in failed and heading and heading not in commission.constraints.sections:
            own = [source_heading(line, commission) for line in _lines([section], quotes)[:1]]
            last_resort = label.further if number > 1 else ""
            heading = next((each for each in own if each and each != heading), last_resort)
        sections.append(section.model_copy(update={"heading": heading}))
    title = draft.title
    if 0 in failed:
        title = title_of(commission, _lines(draft.sections, quotes))
        title = label.untitled if title == draft.title else title
    return draft.model_copy(update={"title": title, "sections": sections})


def _reshaped(draft: Draft, quotes: Sequence[Line], commission: Commission) -> Draft:
    """Its own sentences laid out again to the constraints, with quotes for what they lack.

    Standards are data with ids of the goal's choosing, so the constraints say what to mend.
    """
    own = _lines(draft.sections, quotes)
    cited = {name for line in own for name in line.sentence.evidence}
    unused = [line for line in quotes if line.evidence.id not in cited]
    if is_too_long(draft, commission):
        covered = {line.evidence.part for line in own}
        lacks_sections = not _headings(draft).issuperset(commission.constraints.sections)
        unused = [line for line in unused if lacks_sections or line.evidence.part not in covered]
    reshaped = compose([*own, *unused], commission)
    is_stuck = (reshaped.sections, reshaped.language) == (draft.sections, draft.language)
    return compose(quotes, commission) if is_stuck else reshaped


def _lines(sections: Sequence[Section], quotes: Sequence[Line]) -> list[Line]:
    """The sentences that cite evidence, each placed by the first that it cites."""
    evidence = {line.evidence.id: line.evidence for line in quotes}
    blocks = (block for section in sections for block in section.blocks)
    return lines_of(
        [Line(sentence, evidence[name]) for name in sentence.evidence if name in evidence][:1]
        for block in blocks
        for sentence in block.sentences
    )


def _headings(draft: Draft) -> set[str]:
    return {section.heading for section in draft.sections}
