"""The formats that a report is published in. Each one's library is imported on first use."""

import asyncio
from collections.abc import Sequence

from reachnet.contracts.report import Format, Template
from reachnet.extras import require_extra

MANIFEST_SUFFIX = ".manifest.json"
MEDIA_TYPES: dict[Format, str] = {
    "md": "text/markdown",
    "html": "text/html",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "pdf": "application/pdf",
}


async def require_publishable(
    formats: Sequence[Format], goal: str, template: Template | None
) -> None:
    """As `require_formats`, and tries the template too, without holding up a server."""
    if "pdf" in formats:
        await asyncio.to_thread(require_formats, formats, goal)
    if template:
        from reachnet.reports.loading import require_sound

        await asyncio.to_thread(require_sound, template)


def require_formats(formats: Sequence[Format], goal: str = "") -> None:
    """Refuses, before any work is done, what this machine could not publish."""
    if "pdf" not in formats:
        return
    require_extra("pdf", "PDF")
    from reachnet.reports.pdf import require_fonts

    require_fonts(goal)
