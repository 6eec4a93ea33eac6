"""What a report says of itself. It names standards, and never repeats what failed them."""

import re
from collections.abc import Iterable

from reachnet.contracts.report import PublishRequest
from reachnet.reports.page import Notice
from reachnet.text.labels import Labels
from reachnet.text.language import HAN
from reachnet.text.locators import reason_in_language
from reachnet.text.messages import message_for

_MAX_LISTED = 8
_MAX_SKIPPED = 20
_LEAD = re.compile(r"\*\*(.+?)\*\*(.*)", re.DOTALL)


def notice(kind: str, label: str) -> Notice:
    """From one of our own labels, whose first words are in bold."""
    found = _LEAD.fullmatch(label)
    return Notice(kind=kind, lead=found[1] if found else "", text=found[2] if found else label)


def alerts_of(request: PublishRequest, labels: Labels) -> list[Notice]:
    degrading = [each for each in request.rulings if each.decision == "degrade"]
    cut = [f.standard for f in request.dropped] + [
        r.standard for r in degrading if r.kind == "draft"
    ]
    fell_back = request.fell_back or bool(request.manuscript.draft.fallback)
    due = {
        "fell_back": fell_back,
        "dropped": request.dropped,
        "trimmed": cut and not request.dropped and not fell_back,
        "unapproved": any(each.kind == "reviewers" for each in degrading),
        "unresolved": any(each.ground is None for each in request.manuscript.conflicts),
    }
    details = {"count": len(request.dropped), "standards": _listed(_glossed(cut, labels), labels)}
    return [notice(name, labels.alerts[name].format(**details)) for name in due if due[name]]


def notes_of(request: PublishRequest, labels: Labels) -> list[Notice]:
    warned = [each.standard for each in request.verdict.warnings]
    subjects = {
        "gaps": [f"“{gap}”" for gap in request.gaps],
        # The gaps have just said so in plain words.
        "warnings": _glossed(
            (n for n in warned if n != "goal_covered" or not request.gaps), labels
        ),
    }
    for ruling in request.rulings:
        if (kind := f"{ruling.kind}_{ruling.decision}") in labels.notes and not ruling.kept_all:
            subjects.setdefault(kind, []).extend(_glossed([ruling.standard], labels))
    notes = [
        Notice(kind=kind, text=labels.notes[kind].format(_listed(names, labels)))
        for kind, names in subjects.items()
        if names
    ]
    language = request.manuscript.draft.language
    worded = (message_for(language, text).text for text in request.notices[:_MAX_LISTED])
    notices = (
        labels.notes["notice"] if language == "zh" and not HAN.search(text) else text
        for text in worded
    )
    return [*notes, *(Notice(kind="notice", text=text) for text in dict.fromkeys(notices))]


def skipped_files(request: PublishRequest, labels: Labels) -> list[str]:
    language = request.manuscript.draft.language
    listed = [
        f"{each.source}{labels.colon}{reason_in_language(each.reason, language)}"
        for each in request.skipped[:_MAX_SKIPPED]
    ]
    return listed + ["…"] * (len(request.skipped) > _MAX_SKIPPED)


def _glossed(names: Iterable[str], labels: Labels) -> list[str]:
    """In a reader's words, beside the id by which rulings and standards files name it."""
    return [
        labels.glossed.format(id=name, words=words)
        if (words := labels.standards.get(name))
        else name
        for name in names
    ]


def _listed(names: Iterable[str], labels: Labels) -> str:
    distinct = list(dict.fromkeys(names))
    shown = [*distinct[:_MAX_LISTED], *["…"][: len(distinct) > _MAX_LISTED]]
    return labels.separator.join(shown)
