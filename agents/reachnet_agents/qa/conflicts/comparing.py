"""Sets sound evidence side by side, and reports each conflict with the standing of its sides."""

from collections.abc import Callable, Mapping, Sequence, Set
from itertools import permutations

from reachnet.contracts.collection import Trust
from reachnet.contracts.conflict import Comparison, Conflict, Statement, wording_of
from reachnet.contracts.evidence import Evidence, Findings
from reachnet_agents.qa.conflicts.assertions import Assertion
from reachnet_agents.qa.conflicts.dating import stated_date
from reachnet_agents.qa.conflicts.origins import grouped, origins_of
from reachnet_agents.qa.conflicts.searching import CUT_SHORT, Edge, Search
from reachnet_agents.qa.conflicts.supersession import Source, is_replaced_outright, supersedes
from reachnet_agents.qa.conflicts.suspicion import overlap
from reachnet_agents.qa.conflicts.timing import AskedTime, timing_of

MAX_QUOTES = 400

_SAME_POINT = 0.3


def compare(
    findings: Findings,
    sources: Mapping[str, Source],
    trust_of: Callable[[str], Trust],
    asked: AskedTime | None = None,
) -> Comparison:
    """`sources` holds the stored sources by hash. It blocks, so call it off the event loop."""
    everything = [*findings.evidence, *findings.related]
    quotes = [each for each in everything if each.kind not in ("code", "header")]
    notices = [CUT_SHORT] if len(quotes) > MAX_QUOTES else []
    quotes = quotes[:MAX_QUOTES]
    replaced = {
        (newer, older)
        for newer, older in permutations(sources, 2)
        if supersedes(sources[newer], sources[older])
    }
    assertions = [
        Assertion(
            wording_of(each, everything),
            each.headings,
            sources[each.hash].names,
            frozenset("".join(pair) for pair in replaced if each.hash in pair),
        )
        for each in quotes
    ]
    search = Search(quotes, assertions, sources, notices)
    edges = search.around({at for at, each in enumerate(quotes) if each in findings.evidence})
    # Related quotes are set against each other only to learn who else takes a side.
    edges += search.around({end for edge in edges for end in edge})
    dates = {
        at: stated_date(quotes[at], assertions[at], sources[quotes[at].hash])
        for at in sorted({end for edge in edges for end in edge})
    }
    statements = {
        at: each.model_copy(update={"timing": timing_of(assertions[at], each.date, asked)})
        for at, each in _statements(quotes, dates, replaced, trust_of).items()
    }
    conflicts = [
        Conflict(sides=([statements[at] for at in first], [statements[at] for at in second]))
        for first, second in _opposed_sides(edges, assertions)
    ]
    successors = {
        older: sources[newer].name
        for newer, older in sorted(replaced)
        if is_replaced_outright(sources[newer], sources[older])
    }
    notices = list(dict.fromkeys(notices))
    return Comparison(conflicts=conflicts, successors=successors, notices=notices)


def _opposed_sides(
    edges: Sequence[Edge], assertions: Sequence[Assertion]
) -> list[tuple[list[int], list[int]]]:
    """Statements are on one side when they oppose the same statement and not each other."""
    places = sorted({end for edge in edges for end in edge})
    opponents = {at: {end for edge in edges if at in edge for end in edge} - {at} for at in places}

    def agree(one: int, other: int) -> bool:
        mine, theirs = places[one], places[other]
        first, second = assertions[mine], assertions[theirs]
        is_same_point = first.language != second.language or overlap(first, second) >= _SAME_POINT
        is_allied = opponents[mine] & opponents[theirs] and theirs not in opponents[mine]
        return bool(is_allied) and is_same_point and _say_the_same(first, second)

    side_of = dict(zip(places, grouped(len(places), agree), strict=True))
    opposed = dict.fromkeys(tuple(sorted(side_of[end] for end in edge)) for edge in edges)
    members = {side: [at for at in places if side_of[at] == side] for side in side_of.values()}
    return [(members[first], members[second]) for first, second in opposed if first != second]


def _say_the_same(first: Assertion, second: Assertion) -> bool:
    fewer, more = sorted((each.in_role("value", "threshold") for each in (first, second)), key=len)
    return all(any(map(value.agrees_with, more)) for value in fewer)


def _statements(
    quotes: Sequence[Evidence],
    dates: Mapping[int, str | None],
    replaced: Set[tuple[str, str]],
    trust_of: Callable[[str], Trust],
) -> dict[int, Statement]:
    involved = [quotes[place] for place in dates]
    return {
        place: Statement(
            evidence=quote.id,
            trust=trust_of(quote.collection),
            date=dates[place],
            supersedes=[other.id for other in involved if (quote.hash, other.hash) in replaced],
            origin=origin,
        )
        for place, quote, origin in zip(dates, involved, origins_of(involved), strict=True)
    }
