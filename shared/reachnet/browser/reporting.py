"""What a caller is told of a visit, without the secrets that were typed in it."""

import re
from collections.abc import Mapping

from pydantic import JsonValue

from reachnet.browser.stopping import PHRASES, Stopped
from reachnet.browser.visit import Visit
from reachnet.contracts.base import JsonObject
from reachnet.redaction import MASK, SHORTEST_SECRET, is_secret_name
from reachnet.skills.results import without_secrets
from reachnet.sources.links import Link
from reachnet.text.language import Language

_LONGEST_NOTE = 500
_UNMATCHED = ("not_found", "no_vision", "not_seen")
"""Failures whose real cause may be a part of the page that was blocked."""


def result_of(visit: Visit, login: str, secrets: Mapping[str, str]) -> JsonValue:
    windows = visit.windows
    notes: JsonObject = {
        "login": login,
        "submitted": [{"request": each.request, "status": each.status} for each in visit.submitted],
        "dialogs": [*windows.dialogs],
        "vision": visit.sightings,
        "blocked": [{"request": name, "why": why} for name, why in windows.gate.blocked.items()],
        "url": Link.to(windows.page.url).name,
    }
    # Cut only once redacted, since a secret that is cut would no longer be found.
    brief = {key: _concealed(note, secrets, _LONGEST_NOTE) for key, note in notes.items() if note}
    return {name: _concealed(value, secrets) for name, value in visit.values.items()} | brief


def cause_of(stop: Stopped, visit: Visit, language: Language, secrets: Mapping[str, str]) -> str:
    cause = _line(stop.said(language), secrets)
    if said := [str(dialog["text"]) for dialog in visit.windows.dialogs[-3:] if dialog["text"]]:
        cause += PHRASES.say(language, "dialogs", said=_line(f"“{'” “'.join(said)}”", secrets))
    if stop.key in _UNMATCHED and (blocked := visit.windows.gate.blocked):
        request, why = list(blocked.items())[-1]
        cause += PHRASES.say(language, "blocked", request=_line(f"{request}: {why}", secrets))
    return cause + (PHRASES.say(language, "already_sent") if visit.may_have_submitted else "")


def _line(text: str, secrets: Mapping[str, str]) -> str:
    line = " ".join(str(_concealed(text, secrets, _LONGEST_NOTE)).split())
    return "".join(filter(str.isprintable, line))


def _concealed(value: JsonValue, secrets: Mapping[str, str], limit: int | None = None) -> JsonValue:
    if isinstance(value, dict):
        return {
            str(_concealed(k, secrets)): _concealed(v, secrets, limit) for k, v in value.items()
        }
    if isinstance(value, list):
        return [_concealed(item, secrets, limit) for item in value]
    if not isinstance(value, str):
        return value
    text = value.encode(errors="replace").decode()
    # A page shows a run of spaces as one.
    spellings = [*secrets.values(), *(" ".join(each.split()) for each in secrets.values())]
    text = str(without_secrets(text, spellings))
    for name, secret in secrets.items():
        # A short user name may be an ordinary word. A short password is a secret all the same.
        if len(secret) < SHORTEST_SECRET and is_secret_name(name):
            text = re.sub(rf"(?<![0-9A-Za-z]){re.escape(secret)}(?![0-9A-Za-z])", MASK, text)
    return text[:limit]
