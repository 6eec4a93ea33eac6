"""Templates from their files, tried on an empty page so that a fault shows before any work."""

import datetime
from collections.abc import Sequence
from pathlib import Path

from reachnet.configfile import read_text
from reachnet.contracts.report import (
    MAX_REFERENCE_BYTES,
    MAX_TEMPLATE_CHARACTERS,
    Format,
    Template,
)
from reachnet.errors import UsageError
from reachnet.files import read_bytes

_PARTS = {".md": "layout", ".html": "html", ".htm": "html", ".docx": "docx"}
_SAMPLE_SECTIONS = 2


def load_template(paths: Sequence[Path]) -> Template | None:
    """Each file's name says which part it is: .md or .html, with or without .jinja, or .docx."""
    parts: dict[str, str | bytes] = {}
    for path in paths:
        bare = path.name.lower().removesuffix(".jinja").removesuffix(".j2")
        if not (part := _PARTS.get(Path(bare).suffix)):
            raise UsageError(f"--template {path} must end in .md.jinja, .html.jinja or .docx.")
        if part in parts:
            raise UsageError(f"--template {path} is a second one of its kind. Give one of each.")
        parts[part] = _read(path, part)
        try:
            require_sound(Template.model_validate({part: parts[part]}))
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from error
    return Template.model_validate(parts) if parts else None


def require_sound(template: Template) -> None:
    # Every goal's client imports this module, and few have a template.
    from reachnet.reports.page import Chapter, Page
    from reachnet.reports.rendering import Rendering

    page = Page(
        title="Title",
        language="en",
        date=datetime.date.today(),
        chapters=[Chapter(heading="Heading", passages=[])] * _SAMPLE_SECTIONS,
        references=[],
        assurance="",
        sources=[],
        quotes=[],
    )
    used: dict[Format, object] = {"html": template.html, "docx": template.docx}
    Rendering(page, template).files([each for each in used if used[each]])


def _read(path: Path, part: str) -> str | bytes:
    content = read_bytes(path, MAX_REFERENCE_BYTES) if part == "docx" else read_text(path)
    if not content:
        raise UsageError(f"--template {path} is empty.")
    if isinstance(content, str) and len(content) > MAX_TEMPLATE_CHARACTERS:
        raise UsageError(f"{path} has over {MAX_TEMPLATE_CHARACTERS:,} characters. Shorten it.")
    return content
