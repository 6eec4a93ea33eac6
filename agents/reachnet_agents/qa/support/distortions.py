"""Small changes that turn a source's sentence into another claim. Entailment models miss many."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reachnet.text.patterns import lazy_regex
from reachnet_agents.qa.support.alignment import Alignment, Edit
from reachnet_agents.qa.support.lexicon import WORDS
from reachnet_agents.qa.support.names import is_chinese_name
from reachnet_agents.qa.support.opposites import are_opposed
from reachnet_agents.qa.support.quantities import quantities_in
from reachnet_agents.qa.support.roles import swapped_roles
from reachnet_agents.qa.support.statements import Statement
from reachnet_agents.qa.support.tokens import CLAUSE_ENDS, QUALIFYING, Token, positions

# Inside a word, as in 不同, one of these is no token of its own.
_NEGATING = lazy_regex("[不没未无非]")
_LONGEST_EDIT = 4
_LONGEST_REACH = 12
_NEAR_COPY = 0.5
_OVERSTATING = ("modality", "condition", "bound", "extent")


@dataclass(frozen=True)
class Distortion:
    matter: str
    """A table of `contrasts.toml`, or "fact", "sense", "roles" or "unstated"."""
    reason: str
    is_slight: bool = False

    @property
    def contradicts(self) -> bool:
        return self.matter not in (*_OVERSTATING, "unstated")

    @property
    def is_plain(self) -> bool:
        """Whether it counts in a paraphrase too, where words move and small ones come and go."""
        return self.matter != "roles" and not self.is_slight


def distortions(alignment: Alignment, statements: Sequence[Statement]) -> list[Distortion]:
    found = [
        distortion
        for edit in alignment.edits
        if not _is_said_elsewhere(edit, alignment, statements)
        for distortion in _distortions_by(edit, alignment)
    ]
    # "Not able" for "unable" drops one negation and adds another.
    if _negations(alignment.claim.tokens) == _negations(alignment.source.tokens):
        found = [each for each in found if each.matter != "negation" or _is_moved(alignment)]
    if roles := swapped_roles(alignment):
        reason = "“{}” and “{}” have changed places from its evidence.".format(*roles)
        return [Distortion("roles", reason), *found]
    return found


def _distortions_by(edit: Edit, alignment: Alignment) -> Iterator[Distortion]:
    removed = edit.near
    is_small = max(len(removed), len(edit.added)) <= _LONGEST_EDIT
    is_anchored = edit.before + edit.after >= min(2, alignment.shared)
    if edit.is_clipping:
        yield from _clipped(edit, alignment)
    elif alignment.is_copy or (is_small and is_anchored):
        matters = _changed_matters(removed, edit.added)
        if _changes_a_number(edit, removed, alignment) or _changes_a_name(edit, removed, alignment):
            matters.append("fact")
        was, now = alignment.source.words(removed), alignment.claim.words(edit.added)
        if (
            not matters
            and was
            and now
            and was != now
            and _NEGATING.sub("", was) == _NEGATING.sub("", now)
        ):
            matters.append("sense")
        if _is_reversed(edit, alignment):
            matters.append("sense")
        reason = describe(was, now)
        for matter in matters:
            # A condition or a bound that is added says less. Lost hedges have a check of their own.
            is_added = matter in _OVERSTATING and not positions(removed, matter)
            yield Distortion(matter, reason, is_slight=is_added or matter == "modality")


def _is_reversed(edit: Edit, alignment: Alignment) -> bool:
    removed, added = edit.near, edit.added
    if _negations(removed) != _negations(added):  # "Not late" may be "early".
        return False
    sides = [(positions(removed, each), positions(added, each)) for each in ("bound", "condition")]
    return any(was and now and not was & now for was, now in sides) or (
        alignment.likeness >= _NEAR_COPY
        and are_opposed(alignment.source, removed, alignment.claim, added)
    )


def _clipped(edit: Edit, alignment: Alignment) -> Iterator[Distortion]:
    """A condition holds for its whole sentence. A "not" or a "may" governs what follows it."""
    # In Chinese, a condition comes before what it governs.
    next_clause = 0 if alignment.source.language == "zh" else 2
    reach = edit.removed[: len(edit.near) + next_clause] if edit.before else edit.removed
    lost = [("condition", token) for token in reach if positions([token], "condition")]
    lost += [
        (matter, token)
        for matter in QUALIFYING
        for token in (edit.near[-_LONGEST_REACH:] if not edit.before else ())
        if positions([token], matter) - {"certain"}
    ]
    if not alignment.changes:
        words = WORDS["limiting"] + WORDS["retracting"] * bool(edit.before)
        gone = (token for token in edit.removed if token.key not in alignment.claim.keys)
        lost += [("condition", token) for token in gone if token.word in words]
    for matter, token in lost:
        word = alignment.source.words([token])
        reason = f"It leaves out the “{word}” that qualifies its evidence."
        yield Distortion(matter, reason, is_slight=matter == "modality")


def _changed_matters(removed: Sequence[Token], added: Sequence[Token]) -> list[str]:
    changed = []
    for matter in sorted({matter for token in (*removed, *added) for matter, _ in token.stances}):
        was, now = positions(removed, matter), positions(added, matter)
        if was != now and not (now and now < was) and (matter in QUALIFYING or (was and now)):
            changed.append(matter)
    # "Not allowed" is "forbidden".
    opposites = [matter for matter in changed if matter not in ("negation", *_OVERSTATING)]
    return [] if "negation" in changed and opposites else changed


def _changes_a_number(edit: Edit, removed: Sequence[Token], alignment: Alignment) -> bool:
    was, now = _amounts(alignment.source, removed), _amounts(alignment.claim, edit.added)
    return bool(was and now and not was & now)


def _amounts(statement: Statement, tokens: Sequence[Token]) -> set[object]:
    return {
        amount
        for quantity in (quantities_in(statement.text) if tokens else ())
        if quantity.start < tokens[-1].end and tokens[0].start < quantity.end
        if not quantity.is_idiom or len(tokens) == 1
        for amount in set[object](quantity.amounts) or {quantity.value}
    }


def _changes_a_name(edit: Edit, removed: Sequence[Token], alignment: Alignment) -> bool:
    if not removed or not edit.added:
        return False
    was, now = _capitals(alignment.source, removed), _capitals(alignment.claim, edit.added)
    if was and now:
        # Any word has a capital at the start of a sentence.
        is_opening = not edit.place and len(was) == len(now) == 1 and edit.added[0].is_capital
        return not is_opening and not _abbreviates(was, now)
    sides = ((alignment.source, removed), (alignment.claim, edit.added))
    return alignment.is_copy and all(
        _capitals(side, tokens) or is_chinese_name(side.text, tokens[0].start, tokens[-1].end)
        for side, tokens in sides
    )


def _capitals(statement: Statement, tokens: Sequence[Token]) -> list[str]:
    """Chinese sets off a word in Latin letters as English does with a capital."""
    is_chinese = statement.language == "zh"
    return [
        token.key
        for token in tokens
        if token.is_content and (token.is_capital or (is_chinese and token.key[0].islower()))
    ]


def _abbreviates(first: Sequence[str], second: Sequence[str]) -> bool:
    short, long = sorted(("".join(first), "".join(second)), key=len)
    initials = {"".join(word[0] for word in words) for words in (first, second)}
    return len(short) > 1 and (short in initials or long.startswith(short))


def _is_said_elsewhere(edit: Edit, alignment: Alignment, statements: Sequence[Statement]) -> bool:
    """A claim may join two sentences, so that what differs from one is just the other's wording."""
    start, end = max(edit.place - 3, 0), edit.place + len(edit.added) + 3
    phrase = f" {' '.join(alignment.claim.keys[start:end])} "
    return not alignment.is_copy and any(
        each is not alignment.source and phrase in f" {' '.join(each.keys)} " for each in statements
    )


def _is_moved(alignment: Alignment) -> bool:
    """Whether a "not" has gone over to another clause."""
    places = [
        edit.place for edit in alignment.edits if _negations(edit.added) != _negations(edit.removed)
    ]
    between = alignment.claim.keys[min(places) : max(places)] if places else []
    return bool((CLAUSE_ENDS | {"but", "and"}).intersection(between))


def _negations(tokens: Sequence[Token]) -> int:
    return sum(("negation", "negative") in token.stances for token in tokens)


def describe(was: str, now: str) -> str:
    if was and now:
        return f"It says “{now}” where its evidence says “{was}”."
    return f"It adds “{now}” to its evidence." if now else f"It drops “{was}” from its evidence."
