"""What one clause wants of a report's length, format, language and layout."""

import re
from collections.abc import Iterator

from reachnet.contracts.intent import Form, FormatName, Length
from reachnet.memory import cues, form_cues
from reachnet.text.delivery import formats_in
from reachnet.text.lengths import LENGTH, limits_of

SHORTER = Length(share=0.5)
UNLIMITED = Length()

_NAMES = (form_cues.FORMAT_NAME, form_cues.LANGUAGE_NAME, form_cues.LIST_NAME, form_cues.PROSE_NAME)


def forms_in(clause: str) -> list[Form]:
    """One for each aspect that the clause speaks of."""
    clause, stated = _without_limits(cues.NOT_A_NEGATION.sub(" ", cues.CONDITION.sub("", clause)))
    forms = stated or list(_relative_length(clause))
    forms += _formats(clause)
    for name, is_wanted in _mentions(form_cues.LANGUAGE_NAME, clause):
        is_english = name.lower().startswith(("en", "英"))
        forms.append(Form(language="en" if is_english == is_wanted else "zh"))
    forms += [Form(as_list=is_wanted) for _, is_wanted in _mentions(form_cues.LIST_NAME, clause)]
    forms += [
        Form(as_list=not is_wanted) for _, is_wanted in _mentions(form_cues.PROSE_NAME, clause)
    ]
    return forms


def states_a_minimum(clause: str) -> bool:
    return bool(form_cues.AT_LEAST.search(form_cues.AT_MOST.sub("at most", clause)))


def without_cues(clause: str) -> str:
    clause = _without_limits(clause)[0]
    for cue in (
        *_NAMES,
        form_cues.NO_LIMIT,
        form_cues.SHORT,
        form_cues.LONG,
        cues.ALSO,
        cues.NEGATOR,
    ):
        clause = cue.sub(" ", clause)
    return clause


def _without_limits(clause: str) -> tuple[str, list[Form]]:
    clause = form_cues.A_WORD_FILE.sub("", clause)
    # After a comma, a bare "three sentences" is a limit too.
    text = ", " + form_cues.BARE_LIMIT.sub(", ", form_cues.AT_MOST.sub("at most", clause).strip())
    if form_cues.AT_LEAST.search(text):
        return form_cues.AT_LEAST.sub(" ", text), [Form(length=UNLIMITED)]
    if not (lengths := list(LENGTH.finditer(text))):
        return clause, []
    rest = LENGTH.sub(" ", text)
    if form_cues.NOT_A_LIMIT.search(text[lengths[-1].end() :]) or _only_describes(clause):
        return re.sub(r"(?i)(?<=too )(?:much|many)|(?<=太)多", "long", rest), []
    limits = limits_of(lengths)
    length = Form(length=Length(max_sentences=limits.sentences, max_words=limits.words))
    return rest, [length, Form(as_list=True)] if limits.as_list else [length]


def _relative_length(clause: str) -> Iterator[Form]:
    if form_cues.NO_LIMIT.search(clause):
        yield Form(length=UNLIMITED)
        return
    found = [
        (cue.search(clause), cue is form_cues.SHORT) for cue in (form_cues.SHORT, form_cues.LONG)
    ]
    for match, is_short in sorted(found, key=lambda pair: pair[0].start() if pair[0] else 0):
        if match and (more := _wants_more_of(match, is_short)) is not None:
            yield Form(length=SHORTER if more == is_short else UNLIMITED)
            return


def _wants_more_of(quality: re.Match[str], is_short: bool) -> bool | None:
    """Whether the speaker wants more of shortness or of length. None if they only remark on it."""
    clause, before = quality.string, quality.string[: quality.start()]
    is_negated = bool(cues.NEGATOR.search(before))
    is_described = _only_describes(clause)
    after = clause[quality.end() :]
    if form_cues.OF_ANOTHER_THING.search(after):
        return None
    if form_cues.ENOUGH.search(clause):
        return True
    if form_cues.THAN_NEEDED.search(after):
        return False
    if is_negated and _leaves_it_as_it_is(quality):
        return None
    if is_negated:
        return None if is_described and not cues.ASKS_WHY.search(clause) else False
    if form_cues.PEJORATIVE.search(quality[0]) or re.match(r"(?i)less|fewer", quality[0]):
        return False
    if excess := form_cues.EXCESS.search(before):
        is_plain = not re.search(r"(?i)er$|en$", quality[0])
        is_firm = re.match(r"(?i)too|over|exce|less|fewer|太|过|冗|偏|有", excess[0])
        if is_firm or (is_plain and (is_described or quality[0].lower() in ("long", "长"))):
            return False
    if is_described or re.search(r"(?i)\b(?:nice|love|thanks)\b|很|挺|谢", before):
        return False if quality[0].lower() in ("long", "长") else None
    # "The details are wrong" asks for neither more nor less of them.
    is_subject = re.search(r"(?i)\b(?:the|some|these) $", before) and "detail" in quality[0]
    return None if is_subject or cues.FAULTED.search(after) else True


def _leaves_it_as_it_is(negated: re.Match[str]) -> bool:
    """As "no shorter", "not too long" and 不用再短了 do, unlike "don't make it so long"."""
    clause, before = negated.string, negated.string[: negated.start()]
    if re.search(r"(?i)er$", negated[0]) or re.search(r"(?i)\bmore $|[再更]\w?$", before):
        return not form_cues.PEJORATIVE.search(negated[0])
    is_verdict = re.search(
        r"(?i)^\W*(?:not|neither|nor) (?:too|that|very) $|不[太算是]?\w?$", before
    )
    is_order = re.search(r"不[要用能必许]", before)
    return bool(is_verdict) and not (is_order or cues.WANTS.search(clause))


def _formats(clause: str) -> Iterator[Form]:
    named: dict[bool, list[FormatName]] = {True: [], False: []}
    for name, is_wanted in _mentions(form_cues.FORMAT_NAME, clause):
        named[is_wanted] += formats_in(name) or ["docx"]
    wanted, unwanted = (list(dict.fromkeys(named[key])) for key in (True, False))
    if unwanted:
        yield Form(unwanted_formats=unwanted)
    if wanted:
        yield Form(added_formats=wanted) if cues.ALSO.search(clause) else Form(formats=wanted)


def _mentions(name: re.Pattern[str], clause: str) -> Iterator[tuple[str, bool]]:
    """Each mention that takes a side, and whether it is for the thing or against it."""
    for match in name.finditer(clause):
        before, after = clause[: match.start()], clause[match.end() :]
        # In "不要 PDF 改用 Word", the negation ends where the replacement begins.
        before = re.split(r"(?i)(?<=\w\w)\s?(?:[改换][用成为]|而是|只要)|\bjust\b", before)[-1]
        is_negated = bool(cues.NEGATOR.search(before) or cues.NEGATOR.match(match[0]))
        if cues.INSTEAD_OF.search(before) or cues.FAULTED.search(after):
            yield match[0], False
        elif re.match(r"(?i) (?:was|were|looked)\b", after) and not cues.WANTS.search(clause):
            continue
        elif not _only_describes(before + match[0]) or cues.WANTS.search(after):
            yield match[0], not is_negated
        elif is_negated or cues.ASKS_WHY.search(before):
            # "It isn't in Word" and "Why is it a PDF?" both complain.
            yield match[0], is_negated


def _only_describes(text: str) -> bool:
    return bool(cues.DESCRIBES.search(text)) and not cues.WANTS.search(text)
