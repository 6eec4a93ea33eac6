"""Excerpts to topics: the direct answer first, then sections in the order of goal or sources."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence

from reachnet.text.bans import announces_bans
from reachnet.text.rows import states_unit
from reachnet.text.terms import are_worded_alike
from reachnet_agents.writing.commission import Commission
from reachnet_agents.writing.excerpt import Excerpt, Line, Topic, is_prose, part_of
from reachnet_agents.writing.fitting import Room, fit
from reachnet_agents.writing.headings import is_implied, labels, source_heading
from reachnet_agents.writing.parts import dictated_topics

ANSWER_EXCERPTS = 5
"""The most for one question."""
SECTION_ROOM = Room(sentences=2, words=60)
"""The least in which a section of a briefing says something."""


def arrange(excerpts: Sequence[Excerpt], commission: Commission) -> list[Topic]:
    """From excerpts that come best first. The topics are within the length, and none is empty."""
    topics = _topics(excerpts, commission)
    return [each for topic in topics for each in _with_bans(topic, commission)]


def _with_bans(topic: Topic, commission: Commission) -> list[Topic]:
    """Without "Prohibited" above it, an item would read as advice."""
    kept: list[Excerpt] = []
    banned: dict[str, list[Excerpt]] = {}
    for excerpt in topic.excerpts:
        is_bare = excerpt[0].is_under_ban and not announces_bans(topic.heading)
        if is_bare and (heading := source_heading(excerpt[0], commission)):
            banned.setdefault(heading, []).append(excerpt)
        else:
            kept.append(excerpt)
    rest = [Topic(topic.heading, kept)] if kept else []
    return rest + [Topic(heading, items) for heading, items in banned.items()]


def _topics(excerpts: Sequence[Excerpt], commission: Commission) -> list[Topic]:
    if dictated := dictated_topics(excerpts, commission):
        return _by_parts(dictated, commission)
    if not commission.wants_breadth:
        groups = [group[:ANSWER_EXCERPTS] for group in _groups(excerpts, part_of)]
        return _answer(_fitted(groups, excerpts, commission), commission)
    if commission.is_brief:
        prose_first = [*excerpts[:1], *sorted(excerpts[1:], key=lambda each: not is_prose(each))]
        return [Topic("", _fitted(_groups(prose_first, part_of), prose_first, commission))]
    return _briefing(
        _fitted(_worth_a_share(excerpts, commission), excerpts, commission), commission
    )


def _worth_a_share(excerpts: Sequence[Excerpt], commission: Commission) -> list[list[Excerpt]]:
    """By section of the source. Too many shares would leave room only for trifles."""
    groups = _groups(excerpts, lambda excerpt: excerpt[0].origin)
    room = Room.under(commission.constraints)
    affordable = min(room.sentences / SECTION_ROOM.sentences, room.words / SECTION_ROOM.words)
    last = int(min(affordable, len(groups))) - 1
    return [*groups[:last], [excerpt for group in groups[last:] for excerpt in group]]


def _briefing(excerpts: Sequence[Excerpt], commission: Commission) -> list[Topic]:
    """The best excerpt's section, then each source's sections in that source's order."""
    lead, *runs = _groups(excerpts, lambda excerpt: excerpt[0].origin)
    sources = Counter(run[0][0].evidence.source for run in [lead, *runs])
    order, main = list(sources), sources.most_common(1)[0][0]
    runs.sort(key=lambda run: (order.index(run[0][0].evidence.source), min(map(_start, run))))
    heading = source_heading(lead[0][0], commission)
    if is_implied(heading, commission) or len(lead[0][0].evidence.headings) < 2:
        heading = ""
    further = labels(commission.constraints.language).further
    sections = {heading: [lead[0], *sorted(lead[1:], key=_start)]}
    for run in runs:
        first = run[0][0]
        heading = source_heading(first, commission, with_title=first.evidence.source != main)
        sections.setdefault(heading or further, []).extend(sorted(run, key=_start))
    return [Topic(name, sections[name]) for name in sorted(sections, key=further.__eq__)]


def _by_parts(topics: Sequence[Topic], commission: Commission) -> list[Topic]:
    """The untitled opening gets only the room that the parts leave, unless it covers them all."""
    opening, *parts = topics
    most = None if commission.wants_breadth else max(ANSWER_EXCERPTS // len(parts), 2)
    groups = [topic.excerpts[:most] for topic in parts]
    if commission.constraints.sections:
        *kept, kept_opening = fit([*groups, opening.excerpts], commission)
    else:
        kept_opening, *kept = fit([opening.excerpts, *groups], commission)
    return [
        Topic(topic.heading, _by_origin(excerpts) if commission.wants_breadth else excerpts)
        for topic, excerpts in zip(topics, [kept_opening, *kept], strict=True)
        if excerpts
    ]


def _answer(excerpts: Sequence[Excerpt], commission: Commission) -> list[Topic]:
    """Best first. A quote from under another heading shows it, lest it pass for the answer."""
    further = labels(commission.constraints.language).further
    best = excerpts[0][0]
    is_rivalled = any(_look_alike(best, excerpt[0]) for excerpt in excerpts[1:])
    opening = source_heading(best, commission, is_rivalled)
    # Its own question, or its table's title, may be only like what was asked.
    is_bound = best.is_under_question or _is_titled_row(excerpts[0])
    is_needed = best.leans_back or best.is_under_ban or is_rivalled
    if not (is_needed or (is_bound and not is_implied(opening, commission))):
        opening = ""
    topics = [Topic(opening, [excerpts[0]])]
    for excerpt in excerpts[1:]:
        line, previous = excerpt[0], topics[-1].excerpts[-1][0]
        is_elsewhere = line.evidence.headings != previous.evidence.headings
        with_title = line.evidence.headings[:1] != best.evidence.headings[:1]
        heading = source_heading(line, commission, with_title) or further
        may_mislead = not commission.is_brief or _look_alike(best, line)
        needs_heading = line.leans_back or (is_elsewhere and may_mislead)
        if needs_heading and heading != topics[-1].heading:
            topics.append(Topic(heading, []))
        topics[-1].excerpts.append(excerpt)
    return topics


def _is_titled_row(excerpt: Excerpt) -> bool:
    """Whether a sheet gives its table a title, which is not quoted already."""
    last = excerpt[-1].evidence
    sheet, is_row, _ = last.locator.rpartition("row ")
    title = "".join(last.headings[-1:])
    is_title = states_unit(title) or (bool(is_row) and title != sheet.strip())
    return is_title and last.kind == "row" and title != excerpt[0].text


def _look_alike(one: Line, other: Line) -> bool:
    """Whether only their headings say what each is about, as with two products' warranties."""
    return one.evidence.headings != other.evidence.headings and are_worded_alike(
        one.text, other.text
    )


def _fitted(
    groups: Sequence[Sequence[Excerpt]], order: Sequence[Excerpt], commission: Commission
) -> list[Excerpt]:
    def rank(piece: Excerpt) -> int:
        return next(place for place, excerpt in enumerate(order) if piece[0] in excerpt)

    return sorted((piece for group in fit(groups, commission) for piece in group), key=rank)


def _by_origin(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    runs = _groups(excerpts, lambda excerpt: excerpt[0].origin)
    return [excerpt for run in runs for excerpt in sorted(run, key=_start)]


def _groups(excerpts: Iterable[Excerpt], key: Callable[[Excerpt], Hashable]) -> list[list[Excerpt]]:
    groups: dict[Hashable, list[Excerpt]] = {}
    for excerpt in excerpts:
        groups.setdefault(key(excerpt), []).append(excerpt)
    return list(groups.values())


def _start(excerpt: Excerpt) -> int:
    return excerpt[0].evidence.start
