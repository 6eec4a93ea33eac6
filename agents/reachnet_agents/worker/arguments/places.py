"""Finds a postal address, which has commas of its own and no look that a pattern could tell."""

import re

from reachnet.text.phrases import END, START, without_filler

_LEADS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf":(?!//)|{START}(?:to|into|is(?: now)?|be|as|at|with|use|read){END}"
        r"|(?:[改换变更寄送发搬置设]|一下)[成为到至往去]|(?:地址|应该|的)[是为]|[写填]成?|住在",
        rf"{START}address{END}|地址[改换用]?|改[寄送发]|[寄送发]",
    )
]
_STREET = re.compile(
    rf"{START}(?i:street|road|avenue|lane|drive|square|building|tower|st|rd|ave|blvd|box){END}"
    r"|\d[A-Z]?,? [A-Z][a-z]|\w[省市区县镇路街道巷村]\w|\d ?[号楼室栋]"
)
_NOT_A_PLACE = re.compile(
    rf"{START}(?:address|i|we|it|you|me|please|thanks?|thank you|change|update|moved?|instead"
    rf"|because|since|sorry|wrong|asap|ok|okay){END}|地址|[我你它请吗了改]|谢|麻烦|可以|辛苦",
    re.IGNORECASE,
)
_END = re.compile(
    rf"[;?!。\n\0]|(?<!\b[A-Z][a-z])(?<!\bAve)(?<!\bApt)(?<!\bSte)(?<!\b[A-Z])(?<!\bBlvd)\.(?=\s|$)"
    rf"|{START}(?i:instead|please|pls|thanks|thank you|asap|because|since|if|rather than|not"
    rf"|as the|as its|is the|for (?:it|me|this|that|the|my|order)|on (?:it|this|that|the order)"
    rf"|from now|going forward|right away|now){END}"
    r"|(?:[吧吗呢啊了哦]|去吧?|好吗|行吗|可以吗|行不行|就行|就好|即可|谢谢)(?=$|[\s,.?!。吧吗])"
    r"|这个地址"
)
_OLD = re.compile(rf"{START}from{END}(?=.* to )|从(?=.*[改换])", re.IGNORECASE)


def place_in(text: str) -> tuple[int, int] | None:
    """`text` is in half-width, with NUL over the values of other parameters."""
    for lead in _LEADS:
        spans = [_span(text, found.end()) for found in lead.finditer(text)]
        places = [span for span in spans if _is_place(text[span[0] : span[1]])]
        if _OLD.search(text):
            places = [span for span in places if " to " not in text[span[0] : span[1]]]
        streets = [span for span in places if is_street(text[span[0] : span[1]])]
        named = [span for span in places if lead is _LEADS[0] and not text[span[0]].islower()]
        if streets or named:
            return (streets or named)[0]
    return None


def is_street(place: str) -> bool:
    return bool(_STREET.search(place))


def continues_place(clause: str) -> bool:
    """Whether what follows a comma is more of the address, as "Pudong" and "Apt 4" are."""
    return _is_place(clause[: _span(clause, 0)[1]]) and not re.match("[a-z]+ [a-z]", clause)


def _span(text: str, start: int) -> tuple[int, int]:
    start += len(text[start:]) - len(text[start:].lstrip(" :,"))
    stop = _END.search(text, start)
    parts = text[start : stop.start() if stop else len(text)].split(",")
    count = next((n for n, part in enumerate(parts) if n and not _is_place(part)), len(parts))
    return start, start + len(",".join(parts[:count]).rstrip(" ,.-—"))


def _is_place(text: str) -> bool:
    return bool(without_filler(text)) and not _NOT_A_PLACE.search(text)
