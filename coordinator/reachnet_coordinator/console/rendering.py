"""The console's templates, wording and static files."""

import json
import re
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from pydantic import JsonValue

from reachnet.channels.rendering import as_fragment
from reachnet.contracts.base import sha256
from reachnet.reports.escaping import visible
from reachnet.reports.html import stylesheet
from reachnet.stamp import without_stamp
from reachnet.text.language import Language
from reachnet.text.phrasebook import Phrasebook
from reachnet_coordinator.console.services import segment

PACKAGE = "reachnet_coordinator.console"
WORDS = Phrasebook(PACKAGE)
MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}

_CODE = re.compile(r"`([^`\n]+)`")
_PREFERENCE = re.compile(r"(?:^|,)\s*(en|zh)\b[^,;]*(?:;\s*q=([01](?:\.\d+)?))?", re.I)


def preferred_language(accepted: str) -> Language:
    weighed = [(float(weight or 1), name.lower()) for name, weight in _PREFERENCE.findall(accepted)]
    _, best = max([(0.0, "en"), *weighed], key=lambda each: each[0])  # A weight of 0 refuses one.
    return "zh" if best == "zh" else "en"


def label(language: Language, kind: str, value: str, otherwise: str | None = None) -> str:
    """The name of a state, a standard or the like. One that users define stands for itself."""
    try:
        return WORDS.say(language, f"{kind}_{value}")
    except KeyError:
        return value if otherwise is None else otherwise


def exact(text: str) -> str:
    """With what would hide or reorder text spelled out, for whoever approves it."""
    text = text.replace("\r\n", "\n")
    hidden = (each for each in set(text) - set("\n\t\u3000") if not each.isprintable())
    return text.translate({ord(each): f"⟨U+{ord(each):04X}⟩" for each in hidden})


def coded(text: str) -> Markup:
    """Messages are worded for a terminal, with names between backticks. Nothing else is markup."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(visible(text)))))


def formatted(markdown: str) -> Markup:
    """An agent's Markdown, with no link, image or HTML of its own."""
    return Markup(as_fragment(visible(without_stamp(markdown))))


def pretty(value: JsonValue) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


@cache
def assets() -> dict[str, bytes]:
    own = {each.name: each.read_bytes() for each in (files(PACKAGE) / "static").iterdir()}
    return own | {"report.css": stylesheet().encode()}


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader(PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_shown,
    )
    made.filters |= {
        "exact": exact,
        "coded": coded,
        "formatted": formatted,
        "pretty": pretty,
        "duration": duration,
        "segment": segment,
        "utc": _utc,
        "sha256": sha256,
    }
    made.globals["edition"] = sha256(b"".join(each for _, each in sorted(assets().items())))[:12]
    return made


def _shown(value: object) -> object:
    """Nobody's text reorders the page's own. Markup has been through this already."""
    return visible(value) if type(value) is str else value


def _utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC)
