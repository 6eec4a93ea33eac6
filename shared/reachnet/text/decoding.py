"""Bytes to text, for every file that people hand us."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress

from reachnet.errors import UsageError
from reachnet.text.patterns import lazy_regex

# Offered every encoding it knows, the library reads a short GBK file as Korean.
_ENCODINGS = ["utf_16", "utf_32", "gb18030", "cp1252"]
# These would claim short GBK and Western files too, so each is offered only on its own sign.
_SIGNS = {
    "cp932": re.compile(rb"(?:[\x81-\x9f][\x40-\xfc]){3}"),
    "cp950": re.compile(rb"[\x40-\xfe]\xa1[AC][\xa4-\xc6\r\n]"),
    "utf_16_le": re.compile(rb"\A(?:..){0,200}?(?:[\n\r -~]\0){2}", re.DOTALL),
    "utf_16_be": re.compile(rb"\A(?:..){0,200}?(?:\0[\n\r -~]){2}", re.DOTALL),
}
# Servers often declare UTF-8 or Latin-1 wrongly, so only a declaration of one of these is followed.
_DECLARABLE = lazy_regex(r"big5|euc-(?:jp|kr)|shift_jis|koi8-r|windows-125[013-8]", re.IGNORECASE)
_CONTROL_CODE = lazy_regex("[\1-\x08\x0e-\x1a]")
_SAMPLE_BYTES = 4096


def decode(content: bytes, name: str, declared: str = "") -> str:
    """The text of a file in any common encoding, with `\\n` line ends."""
    text = next((text for text in _readings(content, declared) if _is_text(text)), None)
    if text is None:
        raise UsageError(f"{name} is not text in any known encoding. Save it as UTF-8.")
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def _is_text(text: str) -> bool:
    """A database's export may hold a stray NUL. Binary content has many, or other such codes."""
    nuls = text.count("\0")
    return not nuls or (nuls <= 1 + len(text) // 1000 and not _CONTROL_CODE.search(text))


def _readings(content: bytes, declared: str) -> Iterator[str]:
    # Valid UTF-8 is never chance, though the library would rank "25°C" higher as Chinese.
    with suppress(UnicodeDecodeError):
        yield content.decode("utf-8-sig")
    from charset_normalizer import from_bytes

    signed = [name for name, sign in _SIGNS.items() if sign.search(content, 0, _SAMPLE_BYTES)]
    offered = [declared] if _DECLARABLE.fullmatch(declared) else [*_ENCODINGS, *signed]
    yield from map(
        str,
        from_bytes(content, cp_isolation=offered, threshold=math.inf, preemptive_behaviour=False),
    )
