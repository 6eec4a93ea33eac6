"""Which of a user's rules hold: for one goal, and in the face of later rules."""

from collections.abc import Collection, Iterator, Sequence

from reachnet.contracts.intent import Form
from reachnet.contracts.memory import IN_USE, Memory, Preference
from reachnet.memory.forms import combine
from reachnet.memory.recalling import vectors_of
from reachnet.text.language import language_of
from reachnet.text.terms import terms_of
from reachnet.text.wording import mentions

_SAME_SUBJECT = 0.66

Rules = Sequence[tuple[str, Preference]]
"""Each with its memory's id, newest first."""


def rules_in(memories: Sequence[Memory], min_confidence: float) -> Rules:
    return [
        (memory.id, rule)
        for memory in memories
        if memory.footprint and memory.status in IN_USE
        for rule in reversed(memory.footprint.rules)
        if memory.status == "approved" or rule.confidence >= min_confidence
    ]


async def topics_of(goal: str, rules: Rules) -> set[str]:
    """The rules' topics that a goal is on. Only one in the other language needs the encoder."""
    topics = {rule.topic for _, rule in rules if rule.topic}
    said = set(terms_of(goal)) if topics else set()
    named = {topic for topic in topics if said.issuperset(terms_of(topic))}
    foreign = [topic for topic in topics - named if language_of(topic) != language_of(goal)]
    if foreign and (vectors := await vectors_of([goal, *foreign])):
        alike = zip(foreign, vectors[1:], strict=True)
        named |= {topic for topic, vector in alike if vector @ vectors[0] >= _SAME_SUBJECT}
    return named


def prefer(goal: str, asked: Form, rules: Rules, topics: Collection[str]) -> tuple[Form, list[str]]:
    """What was asked, with the rules that it leaves room for, and the ids of their memories."""
    form, applied = asked, []
    # A rule for this subject comes before a general one, even a newer one.
    for memory_id, rule in sorted(rules, key=lambda pair: not pair[1].topic):
        if rule.topic and rule.topic not in topics:
            continue
        if (combined := combine(_unless_named(rule.form, goal), form)) != form:
            form = combined
            applied.append(memory_id)
    return form, list(dict.fromkeys(applied))


def with_replacements(memories: Sequence[Memory], rules: Rules) -> Iterator[Memory]:
    """Each rule marked with the later memory, if any, that leaves nothing of it."""
    places = {memory_id: place for place, (memory_id, _) in reversed(list(enumerate(rules)))}
    for memory in memories:
        if not memory.footprint or memory.id not in places:
            yield memory
            continue
        later = rules[: places[memory.id]]
        marked = [_marked(rule, later) for rule in memory.footprint.rules]
        footprint = memory.footprint.model_copy(update={"rules": marked})
        yield memory.model_copy(update={"footprint": footprint})


def _marked(rule: Preference, later: Rules) -> Preference:
    for memory_id, other in later:
        if other.topic == rule.topic and combine(rule.form, other.form) == other.form:
            return rule.model_copy(update={"replaced_by": memory_id})
    return rule


def _unless_named(form: Form, goal: str) -> Form:
    """A goal that asks about a thing outweighs a rule to leave it out."""
    barred = {"avoided_terms": form.avoided_terms, "unwanted_sections": form.unwanted_sections}
    kept = {key: [n for n in names if not mentions(goal, n)] for key, names in barred.items()}
    return form.model_copy(update=kept)
