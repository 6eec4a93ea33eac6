"""Sections that the goal itself dictates: those it names, the things compared, the questions."""

from collections.abc import Sequence

from reachnet.text.terms import terms_of, word_list
from reachnet.text.wording import mentions
from reachnet_agents.writing.commission import Commission
from reachnet_agents.writing.excerpt import Excerpt, Topic, part_of
from reachnet_agents.writing.headings import name_heading, suits

DIRECT_EXCERPTS = 2


def dictated_topics(excerpts: Sequence[Excerpt], commission: Commission) -> list[Topic]:
    """One for each part in order, after an untitled one for the rest. Any may be empty."""
    constraints = commission.constraints
    if constraints.sections:
        return _required(excerpts, constraints.sections)
    if constraints.compare:
        return _comparison(excerpts, commission)
    return _questions(excerpts, commission)


def _required(excerpts: Sequence[Excerpt], names: Sequence[str]) -> list[Topic]:
    placed = _placed(excerpts, names)
    rest = placed.pop("")
    # No source says "Summary" or "Key findings": those take the best of what no section claims.
    neutral = set(terms_of(" ".join(word_list("neutral"))))
    general = [name for name in placed if not placed[name] and set(terms_of(name)) <= neutral]
    for name in general:
        donor = rest or max(placed.values(), key=len)
        if rest or len(donor) > 1:
            placed[name].append(donor.pop(0))
    if general:
        placed[general[len(general) // 2]] += rest
        rest = []
    # Of the rest, only the direct answer has a place that the goal did not ask for.
    opening = [each for each in rest if each is excerpts[0] or not any(placed.values())]
    return [Topic("", opening), *(Topic(name, placed[name]) for name in placed)]


def _comparison(excerpts: Sequence[Excerpt], commission: Commission) -> list[Topic]:
    """What speaks of all the things at once is the direct answer."""
    names = commission.constraints.compare
    placed = _placed(excerpts, names)
    shared = [each for each in excerpts if all(mentions(_text(each), name) for name in names)]
    # What research found for one thing stays with it, unless it has more.
    only = [placed[name][0] for name in names if len(placed[name]) == 1]
    # Rows of one table are one excerpt, whichever thing each was found for.
    only = [each for each in only if len({line.evidence.part for line in each} - {""}) < 2]
    direct = [each for each in shared if not (part_of(each) and each in only)][:DIRECT_EXCERPTS]
    topics = []
    for name in names:
        own = [each for each in placed[name] if each not in (direct if part_of(each) else shared)]
        topics.append(Topic(name_heading(name, commission), own))
    is_served = direct or any(topic.excerpts for topic in topics)
    return [Topic("", direct if is_served else placed[""]), *topics]


def _questions(excerpts: Sequence[Excerpt], commission: Commission) -> list[Topic]:
    """Research has sub-questions of its own too. Only the goal's words make a heading."""
    subject = commission.subject.casefold()
    parts = {part_of(excerpt) for excerpt in excerpts} - {""}
    asked = [part for part in parts if part.casefold() in subject and part.casefold() != subject]
    if len(asked) < 2:
        return []
    asked.sort(key=lambda part: (subject.index(part.casefold()), part))
    topics = [Topic("", [each for each in excerpts[:1] if part_of(each) not in asked])]
    for part in asked:
        heading = name_heading(part.strip(" ,，"), commission) if suits(part, commission) else ""
        topics.append(Topic(heading, [each for each in excerpts if part_of(each) == part]))
    return topics


def _placed(excerpts: Sequence[Excerpt], names: Sequence[str]) -> dict[str, list[Excerpt]]:
    placed: dict[str, list[Excerpt]] = {name: [] for name in ["", *names]}
    for excerpt in excerpts:
        placed[_name_for(excerpt, names)].append(excerpt)
    return placed


def _name_for(excerpt: Excerpt, names: Sequence[str]) -> str:
    """The part that research found it for, or else the one that its headings or words name."""
    part = part_of(excerpt).casefold()
    if tagged := [name for name in names if name.casefold() == part]:
        return tagged[0]
    headings = excerpt[0].evidence.headings
    for text in (*reversed(headings[1:]), _text(excerpt), *headings[:1]):
        held = set(terms_of(text))
        if named := [name for name in names if terms_of(name) and held.issuperset(terms_of(name))]:
            return max(named, key=len)
    return ""


def _text(excerpt: Excerpt) -> str:
    return " ".join(line.text for line in excerpt)
