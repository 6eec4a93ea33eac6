"""Follow-ups that give a value and leave out the verb: "ORD-2 too", "no, April 3", 改成周五."""

import re
from collections.abc import Sequence

from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, START, blanked, half_width, name_words, without_filler
from reachnet.text.references import asks_for_the_same, codes_in, only_names_another, without_codes

_TOO = lazy_regex(
    rf"{START}(?:do(?= .* (?:too|as well))|too|as well|also|instead){END}|也[要是来]?|还有|同上",
    re.IGNORECASE,
)
_CORRECTING = lazy_regex(
    rf"{START}(?:sorry|oh|oops|my (?:bad|mistake)|typo|correction|wrong(?: [a-z]+(?![\w-]))?|no"
    rf"|wait|actually|better|rather|meant?|should (?:be|have been)){END}"
    r"|不对|不好意思|抱歉|[搞弄说写打记]?错了|应该|说的是|还是",
    re.IGNORECASE,
)
_ASKING = lazy_regex(r"(?:what|how) about|[呢?]", re.IGNORECASE)
_TOWARDS = lazy_regex(
    rf"(?:{START}(?:to|into|onto|(?:put|move) \S+ on|make (?:it|that)|go with|prefer"
    r"|wants?|needs?)(?: the)?"
    r"|[到至成为改换想要选])\s*$",
    re.IGNORECASE,
)
_PREFERRED = lazy_regex(rf"[^,.;]*{START}(?:instead(?! of)|better){END}", re.IGNORECASE)
_NOT = lazy_regex(
    rf"{START}(?:not|never|no longer){END}|n['’]t{END}|(?<![是能要想])不[是能要想]", re.IGNORECASE
)
_BIDDING = lazy_regex(rf"{START}(?:it|them|please|pls|can|could){END}|[请帮能可吧]", re.IGNORECASE)
_TERSE_WORDS = 3


def asks_to_repeat(text: str) -> bool:
    """Whether it wants the last thing done for the one it names: as well, or in its place."""
    plain = half_width(text)
    if not (codes := codes_in(plain)) or asks_for_the_same(plain):
        return bool(codes)
    before, code, after = plain.partition(codes[0])
    before, corrections = _CORRECTING.subn(" ", before)
    rest, additions = _TOO.subn(" ", before + code + after)
    return bool(corrections + additions) and not _ASKING.search(rest) and only_names_another(rest)


def is_terse(text: str) -> bool:
    """Whether it is too short to stand without what came before, as "working now?" is."""
    return len(name_words(HAN.sub(" ", text))) + len(HAN.findall(text)) / 2 <= _TERSE_WORDS


def asks_tersely(text: str) -> bool:
    """Whether it is a question by its mark alone: "all set?", "ORD-2 on which plan?"."""
    rest = without_codes(text).strip()
    return rest.endswith("?") and is_terse(rest) and not _BIDDING.search(rest)


def asks_to_set(text: str, values: Sequence[tuple[int, int]]) -> bool:
    """Whether a value at these spans is what something should become, and not just mentioned."""
    plain = half_width(text)
    is_bare = not without_filler(_CORRECTING.sub(" ", _NOT.sub(" ", blanked(plain, values))))
    return any(
        is_bare or _TOWARDS.search(plain[:start]) or _PREFERRED.match(plain, end)
        for start, end in values
        if not _NOT.search(re.split("[,.;。]", plain[:start])[-1])
    )
