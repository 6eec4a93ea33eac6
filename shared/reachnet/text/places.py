"""Finds a postal address, which has commas of its own and no look that a pattern could tell."""

import re
from itertools import islice

from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, START, half_width, without_filler

_LEAD = lazy_regex(
    rf":(?!//)|[-=]?>|→|{START}(?:to|into|is(?: now)?|be|as|at|with|use|read|it['’]s){END}"
    r"|(?:[改换变更寄送发搬置设投]|一下)(?:[为到至往去]|成(?!都市))"
    r"|地址[^\s,:]{0,4}?(?:[为到至是用]|成(?!都市))|(?:应该|的)[是为]|[写填]成?|住在"
    r"|(?:^|[,而])是",
    re.IGNORECASE,
)
_WEAK_LEAD = lazy_regex(
    rf"{START}address{END}|地址[改换]?|改[寄送发]?|(?<![开批])[寄送发]|用|,"
    rf"|{START}(?=(?:(?:no|apt|unit|room|flat|suite)\.? )?\d+[a-z]?,? [a-z])",
    re.IGNORECASE,
)
_NO_LEAD = lazy_regex("^")
_STREET = lazy_regex(
    rf"{START}(?i:street|road|avenue|lane|drive|square|building|tower|st|rd|ave|blvd|box){END}"
    rf"|{START}(?i:apt|apartment|unit|room|flat|suite|floor)\.? \d"
    r"|\d[A-Z]?,? [A-Z][a-z]|\w[省市区县镇路街道巷村]\w|\d ?[号楼室栋]"
)
_SURE = lazy_regex(r"\d|[A-Z]\w+ [A-Z]|[省市区县镇路街道巷村]\w{1,12}[市区县镇路街道巷村号楼厦园]")
_NOT_A_PLACE = lazy_regex(
    rf"{START}(?:address|i|we|it|you|me|please|thanks?|thank you|change|update|moved?|instead"
    rf"|because|since|put|use|make|set|ship|send|deliver|sorry|wrong|asap|ok|okay){END}|地址|[我你它请吗了改寄]|谢|麻烦|可以|辛苦",
    re.IGNORECASE,
)
_END = lazy_regex(
    rf"[;?!。\n\0]|(?<!\b[A-Z][a-z])(?<!\bAve)(?<!\bApt)(?<!\bSte)(?<!\b[A-Z])(?<!\bBlvd)\.(?=\s|$)"
    rf"|{START}(?i:instead|please|pls|thanks|thank you|asap|because|since|if|rather than|not"
    rf"|as (?:the|its|my|our)|is (?:the|my|our)|for (?:it|me|this|that|the|my|order)"
    r"|on (?:it|this|that|the order)|(?<=, )(?:so|which|where)"
    rf"|from now|going forward|right away|now){END}"
    r"|(?:[吧吗呢啊了哦]|去吧?|好吗|行吗|可以吗|行不行|就行|就好|即可|谢谢)(?=$|[\s,.?!。吧吗])"
    r"|这个地址|这里|那里|作为|是新的?地址"
)
_MOVING = lazy_regex(
    rf"{START}(?:address|destination|change|mov(?:e[ds]?|ing)\b|different|another|instead"
    r"|\w+where else|elsewhere|(?:ship|send|sent|deliver)\w*(?: \S+){0,3} to)"
    r"|地址|[改换搬]|[寄送发][到往至去](?![了哪没吗呢])\w",
    re.IGNORECASE,
)
_OLD = lazy_regex(rf"{START}from{END}(?=.{{0,200}} to )|从(?=.{{0,200}}[改换])", re.IGNORECASE)
_LONGEST_PLACE = 300
_MAX_LEADS = 100


def place_in(text: str) -> tuple[int, int] | None:
    """`text` is in half-width, with NUL over the values of other parameters."""
    for lead in (_LEAD, _WEAK_LEAD, _NO_LEAD):
        spans = [_span(text, found.end()) for found in islice(lead.finditer(text), _MAX_LEADS)]
        places = {span: text[span[0] : span[1]] for span in spans}
        places = {span: place for span, place in places.items() if _is_place(place)}
        if _OLD.search(text):
            places = {span: place for span, place in places.items() if " to " not in place}
        if streets := [span for span, place in places.items() if is_street(place)]:
            # In "to my office at 5 Elm Road", the address starts after the last lead before it.
            cue = _STREET.search(text, *streets[0])
            near = [span for span in streets if cue and span[0] <= cue.start()]
            is_marked = near and (text[streets[0][0]].isascii() or text[max(near)[0] - 1] == ":")
            return max(near) if is_marked and lead is _LEAD else streets[0]
        named = [span for span, place in places.items() if not place[0].islower()]
        if named and lead is _LEAD and not _STREET.search(text):
            return named[0]
    return None


def gives_street(text: str) -> bool:
    """Whether it says where something should go, and does not just mention a place."""
    plain = half_width(text)
    span = place_in(plain)
    return bool(
        span and span[0] and is_street(plain[span[0] : span[1]]) and re.search(r"\d", plain)
    )


def speaks_of_moving(text: str) -> bool:
    return bool(_MOVING.search(text))


def is_street(place: str) -> bool:
    return bool(_STREET.search(place))


def is_surely_street(place: str) -> bool:
    """Enough to tell what is wanted, as "the drive is broken" and 原路退回 are not."""
    return is_street(place) and bool(_SURE.search(place))


def is_only_street(text: str) -> bool:
    """Whether all of it is one address, with no words before or after."""
    is_whole = _span(text, 0) == (0, len(text)) and all(map(_is_place, text.split(",")))
    return is_whole and is_street(text) and not re.search(r" (?:to|but|from) |而|,\s*是", text)


def _span(text: str, start: int) -> tuple[int, int]:
    """Empty if what starts there is too long to be an address."""
    start += len(text[start:]) - len(text[start:].lstrip(" :,"))
    reach = start + _LONGEST_PLACE + 20
    stop = _END.search(text, start, reach)
    parts = text[start : stop.start() if stop else reach].split(",")
    count = next((n for n, part in enumerate(parts) if n and not _is_place(part)), len(parts))
    length = len(",".join(parts[:count]).rstrip(" ,.-—"))
    return start, start + (length if length <= _LONGEST_PLACE else 0)


def _is_place(text: str) -> bool:
    return bool(without_filler(text)) and not _NOT_A_PLACE.search(text)
