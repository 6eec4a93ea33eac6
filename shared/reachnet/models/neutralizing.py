"""Takes from untrusted text the power to pose as a role, a special token or a fence.

Only punctuation changes, and only in such markers, so that a model can still quote the text.
"""

import re
import unicodedata

from reachnet.text.patterns import lazy_regex

# Joiners stay after a non-ASCII character: Persian, Indic scripts and emoji need them.
_INVISIBLE = lazy_regex(
    "[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\U000e0000-\U000e007f]|(?<![^\x00-\x7f])[\u200c\u200d]+"
)
_LOOSE_TAG = lazy_regex(r"[<＜﹤〈⟨](?=([\s/／\\]{0,20})([|｜]|[\w:.-]{1,60}))")
_RESERVED_TAG = lazy_regex(
    r"[|｜]|untrusted.*|(system|assistant|user|human|developer|instructions?)([_-]prompt)?"
    r"|system[_-].*|s|sys|bos|eos|think(ing)?|(tool|function)s?([_-](call|response|result|use)s?)?"
    r"|(start|end|begin)_of_\w+|im_(start|end|sep)|endoftext|extra_id_\d+"
)
_BRACKETED_TOKEN = lazy_regex(
    r"\[(/?(?:INST|SYS|SYSTEM(?:_PROMPT)?|TOOL_(?:CALLS|RESULTS)|AVAILABLE_TOOLS|THINK|gMASK))\]",
    re.IGNORECASE,
)
# A digest is JSON, in which a line also starts after a spelled-out `\n`.
_SPEAKER = lazy_regex(
    r"((?:^|\\n|[\r\x0b\x0c\x85\u2028\u2029])[ \t#>*_-]{0,20})"
    r"(system|assistant|user|human|developer|instruction|response|系统|助手|用户)"
    r"([ \t*_]{0,20})[:：]",
    re.IGNORECASE | re.MULTILINE,
)


def neutralize(text: str) -> str:
    text = _INVISIBLE.sub("", text)
    text = _LOOSE_TAG.sub(lambda tag: "‹" if _is_reserved(tag[2]) else tag[0], text)
    text = _BRACKETED_TOKEN.sub(r"(\1)", text)
    return _SPEAKER.sub(r"\1(\2)\3", text)


def _is_reserved(tag_name: str) -> bool:
    name = unicodedata.normalize("NFKC", tag_name).casefold()
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in name}
    disguised = "LATIN" in scripts and not scripts.isdisjoint({"CYRILLIC", "GREEK"})
    return disguised or _RESERVED_TAG.fullmatch(name) is not None
