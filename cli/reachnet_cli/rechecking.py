"""Has the publishing agent recheck a report against its manifest."""

from contextlib import suppress
from pathlib import Path

from reachnet.a2a.content import Content, File
from reachnet.contracts.collection import READER
from reachnet.contracts.rechecking import RecheckRequest, RecheckResult
from reachnet.errors import UsageError
from reachnet.identity.caller import origin_of
from reachnet.reports.formats import MANIFEST_SUFFIX, MEDIA_TYPES
from reachnet.stamp import Mark, any_mark_of
from reachnet_cli.asking import ask
from reachnet_cli.connection import Connection
from reachnet_cli.verifying import read_attachment, refresh_copies

_PUBLISHING = "publishing"


def report_at(path: Path) -> Path:
    """A manifest stands for the first of its report's files."""
    if not path.name.endswith(MANIFEST_SUFFIX) or not _mark_at(path):
        return path
    stem = path.name.removesuffix(MANIFEST_SUFFIX)
    for each in (path.with_name(f"{stem}.{suffix}") for suffix in MEDIA_TYPES):
        if each.is_file():
            return each
    raise UsageError(f"{path} is a manifest, and its report is not beside it. Name the report.")


def publication_of(path: Path, file: File) -> list[File]:
    """The report, and its manifest if that is in its folder. Nothing for any other file."""
    own, mark = path.with_name(path.stem + MANIFEST_SUFFIX), any_mark_of(file.content)
    if not mark:
        # An editor may have stripped the mark.
        is_report = path.suffix.removeprefix(".") in MEDIA_TYPES and _mark_at(own)
        return [file, read_attachment(own)] if is_report else []
    manifests = (own, *sorted(path.parent.glob(f"*{MANIFEST_SUFFIX}")))
    found = next((each for each in manifests if _mark_at(each) == mark), None)
    return [file, read_attachment(found)] if found else [file]


async def recheck(
    connection: Connection, publication: list[File], collections: list[str]
) -> RecheckResult:
    request = RecheckRequest(report=publication[0].name, collections=collections)
    if connection.is_away(_PUBLISHING) or connection.is_away(READER):
        await refresh_copies(connection, _PUBLISHING, collections or _cited(publication))
    publishing = await connection.local(_PUBLISHING)
    return await ask(connection, publishing, Content.of(request, files=publication), RecheckResult)


def _cited(publication: list[File]) -> list[str]:
    """The collections that the report's sources came from."""
    from reachnet.reports.manifest import read_manifest

    pages = (read_manifest(file.content, file.name).page for file in publication[1:])
    return [origin_of(source.collection) for page in pages for source in page.sources]


def _mark_at(path: Path) -> Mark | None:
    with suppress(UsageError):
        return any_mark_of(read_attachment(path).content) if path.is_file() else None
    return None
