"""`reach verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reachnet.errors import UsageError
from reachnet_cli.options import Docs, Json

if TYPE_CHECKING:
    from reachnet_cli.connection import Connection


def verify(
    file: Annotated[Path | None, typer.Argument(help="A document, or a published report.")] = None,
    docs: Docs = None,
    claims: Annotated[
        Path | None,
        typer.Option(metavar="FILE.jsonl", help="Judge rows of {id, claim, evidence} instead."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also fail sentences too loose to be published.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check a document against sources, or recheck a published report. Exits 1 if it fails."""
    if claims and (file or docs or strict):
        raise UsageError("--claims takes no FILE, --docs or --strict: each row has its evidence.")
    if claims:
        _verify_claims(claims)
    elif file:
        raise typer.Exit(_verify_document(file, docs, strict, as_json))
    else:
        raise UsageError("Give a FILE and --docs PATH, a report, or --claims FILE.jsonl.")


def _verify_claims(path: Path) -> None:
    from reachnet_cli.network import on_network
    from reachnet_cli.verifying import judge_rows, read_rows

    rows = read_rows(path)
    on_network(lambda connection: judge_rows(connection, rows))


def _verify_document(path: Path, docs: list[str] | None, strict: bool, as_json: bool) -> int:
    from reachnet.a2a.content import File
    from reachnet_cli.collections import record_collection
    from reachnet_cli.documents import readable_paths
    from reachnet_cli.network import on_network
    from reachnet_cli.rechecking import publication_of, recheck, report_at
    from reachnet_cli.verifying import conclude, read_attachment, verify_document

    path = report_at(path)
    file, stated = read_attachment(path), readable_paths(docs)
    sources = [each for each in stated if each != path.resolve()]
    if stated and not sources:
        raise UsageError(f"{path} cannot be its own source. Give other --docs.")
    publication = publication_of(path, file)

    async def work(connection: "Connection") -> int:
        collections = await record_collection(connection, sources, out=path)
        judged, since = file, None
        if publication:
            result = await recheck(connection, publication, collections)
            since = result.recheck
            if since and not (docs or strict):
                return conclude(since, None, as_json)
            if since and not (since.report.edited and path.suffix.lower() == ".md"):
                # Its own sentences, free of page numbers and of the quotes' context.
                judged = File(f"{Path(file.name).stem}.md", result.markdown.encode())
        return conclude(
            await verify_document(connection, judged, collections, strict), since, as_json
        )

    return on_network(work)
