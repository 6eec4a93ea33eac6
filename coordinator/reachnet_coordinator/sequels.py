"""What a follow-up means, given the goal before it."""

import re
from dataclasses import dataclass, field

from reachnet.contracts.goal import GoalRequest, GoalResult
from reachnet.contracts.intent import Form, Length
from reachnet.errors import UsageError
from reachnet.memory import cues
from reachnet.memory.bearing import says_nothing
from reachnet.memory.footprints import PHRASES, size_of, without_repeats
from reachnet.memory.forms import combine
from reachnet.memory.wishes import Remark, read_remark
from reachnet.text.form import read_form, stated_form
from reachnet.text.phrasebook import spoken_language
from reachnet.text.references import codes_in
from reachnet_coordinator.substitution import name_in, substituted, with_antecedent

_LONGEST_FOLLOW_UP = 300
_SOURCES = ("collections", "web")
_ANOTHER_CASE = re.compile(
    r"(?:(?:ok(?:ay)?|thanks|and|so|now|then|but),? )*(?:(?:what|how) about|what of"
    r"|(?:do )?(?:the )?same (?:thing |question )?(?:but )?(?=for|in|with)) ?(.+?)[?.!]*"
    r"|(?:and|now) ((?:for|in|at|on) .+?)[?.!]*|and ((?:\S+ ){0,2}\S+?)\?"
    r"|(?:那么?|那如果是?|如果是?|换成)?[，,]? ?(.{1,16}?)(?:的话)?呢[？?]?",
    re.IGNORECASE,
)
_IS_WHOLE_QUESTION = re.compile(r"(?i)^(?:wh\w+|how)\b|多[少长久大]|什么|怎|如何|哪|几|是否|谁")
_REFERS_BACK = re.compile(
    r"(?:and |so |but )?(?:wh\w+|how|is|are|do|does|did|can|could|will|must)\b(?! you\b)"
    r".*\b(?:it|its|they|them|those|(?:that|this)(?=\?| (?:apply|include|cover|mean)))\b.*\?"
    r"|(?:那么?)?(?:它|这个|这些|那些).*[吗？]",
    re.IGNORECASE,
)
_LESS = re.compile(
    r"(?:(?:now|again|same|but|please),? )*(?:without|minus) ((?:[\w-]+ ){0,3}[\w-]+)[.!]?"
    r"|请?(?:去掉|删掉)(?:关于|有关)?(\w{1,12}?)(?:的?(?:内容|那段|那句))?[。！]?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sequel:
    text: str
    """A goal that stands alone."""
    form: Form = field(default_factory=Form)
    is_report: bool = False
    """Whether it reworks or varies the earlier report, and so may run no action."""
    case: str = ""
    """What "What about …?" named."""


async def sequel_of(said: str, earlier: GoalResult) -> Sequel:
    if len(said) > _LONGEST_FOLLOW_UP or not (earlier.intent and earlier.basis and earlier.plan):
        return Sequel(said)
    remark, language = read_remark(_as_an_order(said)), spoken_language(said)
    is_form = bool(remark.wishes) and says_nothing(remark.rest, cues.FILLER)
    if not earlier.plan.of_kind("research"):
        if is_form:
            raise UsageError(PHRASES.say(language, "nothing_to_rework"))
        return Sequel(said)
    is_question = _IS_WHOLE_QUESTION.search(said) and not _ANOTHER_CASE.fullmatch(said)
    if (
        remark.unmet
        and not is_question
        and says_nothing(remark.rest, cues.OTHER_LANGUAGE, cues.FILLER)
    ):
        raise UsageError(PHRASES.say(language, remark.unmet[0]))
    asked, form = earlier.intent.goal, earlier.basis.form
    if is_form:
        return Sequel(asked, _reworked(form, remark, earlier), is_report=True)
    subject, form = read_form(said)[0].strip(), combine(form, stated_form(said))
    case = _ANOTHER_CASE.fullmatch(subject)
    if case and not _IS_WHOLE_QUESTION.search(other := case[case.lastindex or 0]):
        return Sequel(await substituted(asked, other), form, is_report=True, case=name_in(other))
    if _REFERS_BACK.fullmatch(subject):
        return Sequel(with_antecedent(subject, asked), form, is_report=not codes_in(subject))
    return Sequel(said)


def inherit(
    request: GoalRequest, earlier: GoalRequest, sequel: Sequel, names_documents: bool
) -> GoalRequest:
    """What the follow-up leaves unset is as it was. Formats go on only with the same report.

    Channels never do: to ask for a change is not to ask for another delivery.
    """
    own = request.model_dump(exclude_defaults=True)
    kept = {name: value for name, value in earlier if name not in own}
    dropped = ["goal", "follows", "to", *(_SOURCES if names_documents else ())]
    form = sequel.form
    if not sequel.is_report or form.formats or form.added_formats or form.unwanted_formats:
        dropped.append("formats")
    return request.model_copy(update={k: v for k, v in kept.items() if k not in dropped})


def _as_an_order(said: str) -> str:
    """Of a report just given, "without guests" can only mean that they are to be left out."""
    found = _LESS.fullmatch(said)
    if not found or read_remark(said).wishes:
        return said
    return f"leave out {found[1]}" if found[1] else f"不要提{found[2]}"


def _reworked(form: Form, remark: Remark, earlier: GoalResult) -> Form:
    # The flag's formats become wishes, so that "as PDF too" adds to them.
    flagged = earlier.basis.request.formats if earlier.basis else []
    form = combine(form, Form(formats=flagged or None))
    for wish in without_repeats(remark.wishes):
        wanted = wish.form
        if wanted.length and wanted.length.share < 1 and (size := size_of(earlier)).sentences:
            wanted = Form(length=Length(max_sentences=(size.sentences + 1) // 2))
        form = combine(form, wanted)
    return form
