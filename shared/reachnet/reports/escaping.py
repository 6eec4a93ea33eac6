"""Text made safe to show. In Markdown, only what would act as markup is touched."""

import re

_ADDRESS = re.compile(
    r"((?:\b(?:https?|ftp)://|\bwww\.)[!#-;=?-\[\]-_a-{}~]*[\w/])", re.ASCII | re.I
)
_MARKER = re.compile(r"\[(\^?\d[\d, -]*)\]")
_ACTIVE = re.compile(
    r"\\(?=[^\w\s]|_|$)|`|<(?=[^\s\d=])|<(?=\S*@)|&(?=#?\w+;)|~(?=~)|(?<=\])[(\[:]"
    r"|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])|(?<= )#(?=#*$)"
)
_OPENS_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=>|#+(?: |$)|[-+](?: |$)|[-=][-= ]*$))")
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# Most cells, headings and locators: letters, digits and single spaces.
_WORDS = re.compile(r"[^\W_]++(?:[ -][^\W_]++)*+")
_MAY_ACT = re.compile(r"[\\`<&~\[\]*_#]|://|[wW]{3}\.")


def visible(text: str) -> str:
    """Without the characters that XML refuses, or that reorder the text around them."""
    return _INVISIBLE.sub("", text)


def one_line(text: str) -> str:
    """A source's own "[7]" would look like a citation, so its brackets are changed."""
    line = " ".join(text.split())
    line = line if line.isprintable() else visible(line)
    return _MARKER.sub(r"［\1］", line) if "[" in line else line


def spaced(text: str) -> str:
    """One line that keeps the spaces by which it joins its neighbours."""
    return " " * text[:1].isspace() + one_line(text) + " " * text[1:][-1:].isspace()


def escape(text: str) -> str:
    """One line of plain text. Addresses become code, since viewers would make links of them."""
    if _WORDS.fullmatch(text):
        return text
    line = one_line(text)
    if _MAY_ACT.search(line):
        line = "".join(
            f"`{piece}`" if place % 2 else _ACTIVE.sub(r"\\\g<0>", piece)
            for place, piece in enumerate(_ADDRESS.split(line))
        )
    opening = _OPENS_BLOCK.match(line)
    return f"{opening[0]}\\{line[opening.end() :]}" if opening else line


def fenced(code: str) -> str:
    longest = max((len(run) for run in re.findall(r"`+", code)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}\n{visible(code)}\n{fence}"
