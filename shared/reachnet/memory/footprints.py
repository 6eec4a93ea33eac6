"""Feedback on a goal as a footprint, and the rules that follow from a footprint's facts."""

from collections.abc import Iterator, Sequence

from reachnet.contracts.goal import GoalResult
from reachnet.contracts.intent import Form, Length, Size
from reachnet.contracts.memory import Footprint, Memory, Preference
from reachnet.memory.aspects import SHORTER
from reachnet.memory.forms import combine
from reachnet.memory.scenes import LONGEST_REQUEST, agents_of
from reachnet.memory.tone import is_small_talk, sentiment_of
from reachnet.memory.wishes import Wish, read_remark
from reachnet.text.language import Language
from reachnet.text.phrasebook import Phrasebook, spoken_language
from reachnet.text.wording import count_words

PHRASES = Phrasebook("reachnet.memory")

_STANDING, _PLAIN, _HEDGED = 0.95, 0.8, 0.5
_LEAST_SHARE = 0.1
# One short answer that was still too long must not cut every later briefing to a line.
_LEAST_CAP = 3
_FORMAT_LABELS = {"md": "Markdown", "html": "HTML", "docx": "Word (docx)", "pdf": "PDF"}


def footprint_of(result: GoalResult, files: Sequence[str], feedback: str) -> Memory | None:
    """None for small talk. Of the report it keeps the measures, and none of the words."""
    language, size = spoken_language(feedback), size_of(result)
    remark = read_remark(feedback)
    sentiment = sentiment_of(feedback, remark)
    if is_small_talk(remark, sentiment):
        return None
    asked = result.intent.goal if result.intent else result.goal
    footprint = Footprint(
        scenario=" ".join(asked.split())[:LONGEST_REQUEST],
        action=_action(result, files, size, language),
        size=size,
        feedback=feedback,
        sentiment=sentiment,
    )
    memory = Memory(tier="long_term", text="", agents=agents_of(result), goal=result.id)
    return with_rules(memory, footprint)


def with_rules(memory: Memory, facts: Footprint) -> Memory:
    """With the rules that the facts give today. Changed ones lose their approval."""
    rules = derive(facts.feedback, facts.size)
    is_reviewed = memory.status == "rejected" or (
        memory.status == "approved" and rules == facts.rules
    )
    changes = {
        "text": " | ".join([*(rule.text for rule in rules), facts.feedback, facts.scenario]),
        "confidence": max((rule.confidence for rule in rules), default=0.0),
        "status": memory.status if is_reviewed else "active" if rules else "pending",
        "footprint": facts.model_copy(update={"rules": rules}),
    }
    return memory.model_copy(update=changes)


def derive(feedback: str, size: Size) -> list[Preference]:
    """The standing rules in feedback on a report of this size."""
    language = spoken_language(feedback)
    wishes = [wish for wish in read_remark(feedback).wishes if wish.scope != "one_off"]
    rules = []
    for wish in without_repeats(wishes):
        form = _measured(wish.form, size)
        text = PHRASES.say(language, "and").join(_described(form, language))
        if wish.topic:
            text = PHRASES.say(language, "on_topic", topic=wish.topic, rule=text)
        confidence = _HEDGED if wish.is_hedged else _STANDING if wish.scope else _PLAIN
        rules.append(Preference(text=text, form=form, confidence=confidence, topic=wish.topic))
    return rules


def without_repeats(wishes: Sequence[Wish]) -> list[Wish]:
    """Less those that a later one overrides. "100 words at most, it's too long" keeps its 100."""
    ordered = sorted(wishes, key=lambda wish: wish.form.length != SHORTER)
    return [
        wish
        for place, wish in enumerate(ordered, 1)
        if not any(
            later.topic == wish.topic
            and later.is_hedged <= wish.is_hedged
            and combine(wish.form, later.form) == later.form
            for later in ordered[place:]
        )
    ]


def size_of(result: GoalResult) -> Size:
    sentences = result.report.sentences if result.report else []
    return Size(
        sentences=len(sentences),
        words=sum(count_words(sentence.text) for sentence in sentences),
        share=result.intent.constraints.share if result.intent else 1,
    )


def _measured(form: Form, size: Size) -> Form:
    """Shorter than the same goal would be otherwise, and than the report that was too long."""
    if form.length != SHORTER:
        return form
    cap = max(size.sentences * 2 // 3, _LEAST_CAP) if size.sentences else None
    share = max(SHORTER.share * size.share, _LEAST_SHARE)
    return Form(length=Length(max_sentences=cap, share=share))


def _action(result: GoalResult, files: Sequence[str], size: Size, language: Language) -> str:
    done = [f"{step.agent}: {action.node}" for step in result.steps for action in step.actions]
    if size.sentences:
        measures = {"sentences": size.sentences, "words": size.words, "files": ", ".join(files)}
        done.append(PHRASES.say(language, "published", **measures))
    return "; ".join(done) or PHRASES.say(language, "ended", state=result.state)


def _described(form: Form, language: Language) -> Iterator[str]:
    stated = form.model_dump(exclude_defaults=True)
    if form.length:
        limits = stated.pop("length", {})
        for key, value in limits.items():
            yield PHRASES.say(language, f"{key}_1" if value == 1 else key, value=value)
        yield from [] if limits else [PHRASES.say(language, "unlimited")]
    for aspect, value in stated.items():
        if isinstance(value, list):
            labels = _FORMAT_LABELS if aspect.endswith("formats") else {}
            yield PHRASES.say(language, aspect, names=", ".join(labels.get(n) or n for n in value))
        else:
            yield PHRASES.say(language, f"{aspect}_{value}".lower())
