"""Lays one wish for a report's form over another, and turns the outcome into constraints."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from reachnet.contracts.intent import Constraints, Form, FormatName

Name = TypeVar("Name", bound=str)

_FALLBACKS: tuple[FormatName, ...] = ("md", "docx", "html", "pdf")


def combine(earlier: Form, later: Form) -> Form:
    """Where the two differ, the later holds. It equals `later` if the earlier adds nothing."""
    formats = earlier if later.formats is None else Form()
    named = [*later.added_formats, *later.unwanted_formats]
    terms = [*later.avoided_terms, *later.allowed_terms]
    return Form(
        length=later.length or earlier.length,
        language=later.language or earlier.language,
        as_list=earlier.as_list if later.as_list is None else later.as_list,
        formats=later.formats or _less(earlier.formats or [], later.unwanted_formats) or None,
        added_formats=_less(formats.added_formats, named) + later.added_formats,
        unwanted_formats=_less(formats.unwanted_formats, named) + later.unwanted_formats,
        sections=later.sections or _less(earlier.sections or [], later.unwanted_sections) or None,
        unwanted_sections=later.unwanted_sections
        + _less(earlier.unwanted_sections, [*later.unwanted_sections, *(later.sections or [])]),
        avoided_terms=_less(earlier.avoided_terms, terms) + later.avoided_terms,
        allowed_terms=_less(earlier.allowed_terms, terms) + later.allowed_terms,
    )


def formats_of(form: Form) -> list[FormatName]:
    default = [] if form.formats else _less(_FALLBACKS, form.unwanted_formats)[:1] or ["md"]
    return list(dict.fromkeys([*(form.formats or default), *form.added_formats]))


def constrain(constraints: Constraints, form: Form) -> Constraints:
    """Terms to avoid are left out, since what is remembered of them is not sent to agents."""
    changes = form.length.model_dump() if form.length else {}
    changes |= form.model_dump(include={"language", "as_list", "sections"}, exclude_none=True)
    if not form.sections:
        changes["sections"] = _less(constraints.sections, form.unwanted_sections)
    return constraints.model_copy(update=changes)


def _less(names: Sequence[Name], others: Iterable[str]) -> list[Name]:
    gone = {name.casefold() for name in others}
    return [name for name in names if name.casefold() not in gone]
