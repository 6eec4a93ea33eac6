"""What was published, from which sources and under which verdict."""

import datetime
from typing import Literal, Self

from pydantic import ValidationError, model_validator

from reachnet.contracts.base import Contract, explain
from reachnet.errors import UsageError
from reachnet.reports.page import Page
from reachnet.text.decoding import decode


class Manifest(Contract):
    mark: str
    """The one that each of its files bears. It comes first, which makes the file known as ours."""
    version: Literal[1]
    published: datetime.datetime
    files: dict[str, str]
    """SHA-256 by format."""
    manuscript_hash: str
    standards: list[str]
    """Those that it was checked by."""
    warnings: list[str] = []
    """Those of them that it does not meet, and that do not stop a report."""
    page: Page

    def as_json(self) -> bytes:
        return self.model_dump_json().encode()

    @model_validator(mode="after")
    def _require_whole(self) -> Self:
        page = self.page
        cited = [each.quotes for each in page.claims] + [each.quotes for each in page.references]
        cited += [side.quotes for each in page.conflicts for side in each.sides if side.quotes]
        has_quotes = all(each and min(each) >= 0 and max(each) < len(page.quotes) for each in cited)
        if not has_quotes or not all(p.claims for each in page.chapters for p in each.passages):
            raise ValueError("a passage has no sentence, or a citation no quote")
        if not all(0 <= q.source < len(page.sources) for q in page.quotes):
            raise ValueError("a quote has no source")
        return self


def read_manifest(content: bytes, name: str) -> Manifest:
    try:
        return Manifest.model_validate_json(decode(content, name))
    except ValidationError as error:
        raise UsageError(
            f"{name} is not a report's manifest: {explain(error)}. "
            "`reach goals show ID --out DIR` writes it again."
        ) from error
