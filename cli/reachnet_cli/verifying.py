"""Has the QA agent verify a document, or judge rows of claims."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from reachnet.a2a.content import Content, File
from reachnet.contracts.base import explain
from reachnet.contracts.collection import (
    DEFAULT_COLLECTION,
    READER,
    is_configured,
    sender_of,
    stated_trust,
)
from reachnet.contracts.rechecking import Recheck
from reachnet.contracts.searching import IndexRequest, IndexState
from reachnet.contracts.verification import (
    ClaimResults,
    ClaimRow,
    ClaimsRequest,
    DocumentRequest,
    Verification,
)
from reachnet.errors import UsageError
from reachnet.files import read_bytes
from reachnet.text.decoding import decode
from reachnet_cli.asking import ask
from reachnet_cli.connection import Connection
from reachnet_cli.inputs import name_of
from reachnet_cli.terminal import show, show_json, tell

_QA = "qa"
_MAX_CLAIMS_BYTES = 256 * 2**20
# In Base64, it still fits the default limit on a request.
_MAX_DOCUMENT_BYTES = 11 * 2**20
_ROWS_A_REQUEST = 50
_CHARACTERS_A_REQUEST = 1_000_000


def read_attachment(path: Path) -> File:
    return File(name_of(path), read_bytes(path, _MAX_DOCUMENT_BYTES))


def read_rows(path: Path) -> list[ClaimRow]:
    rows = []
    text = decode(read_bytes(path, _MAX_CLAIMS_BYTES), str(path))
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            rows += [ClaimRow.model_validate_json(line.strip())] if line.strip() else []
        except ValidationError as error:
            problem = explain(error).replace(" at line 1 column", " at column")
            raise UsageError(
                f"{path}, line {number}: {problem}. "
                'Each line is one object: {"id": ..., "claim": "...", "evidence": "..."}.'
            ) from error
    if not rows:
        raise UsageError(f"{path} is empty. Put one claim on each line.")
    return rows


async def judge_rows(connection: Connection, rows: Sequence[ClaimRow]) -> None:
    qa = await connection.local(_QA)
    notices: dict[str, None] = {}
    for some in _requests(rows):
        # Ids stay here, since a data part would round a long number.
        request = ClaimsRequest(claims=[row.model_copy(update={"id": None}) for row in some])
        reply = await ask(connection, qa, request, ClaimResults)
        for row, result in zip(some, reply.results, strict=True):
            show_json({"id": row.id} | result.model_dump(exclude={"id"}) | {"skipped": []})
        notices |= dict.fromkeys(reply.notices)
    for notice in notices:
        tell(notice)


async def verify_document(
    connection: Connection, file: File, collections: list[str], strict: bool
) -> Verification:
    request = DocumentRequest(document=file.name, collections=collections, strict=strict)
    await refresh_copies(connection, _QA, collections or [DEFAULT_COLLECTION])
    qa = await connection.local(_QA)
    return await ask(connection, qa, Content.of(request, files=[file]), Verification)


async def refresh_copies(connection: Connection, agent: str, collections: Iterable[str]) -> None:
    """An agent without the folders goes by what research last read, so that reads them now."""
    if not (connection.is_away(agent) or connection.is_away(READER)):
        return
    for each in dict.fromkeys(collections):
        if not sender_of(each) and (is_configured(each) or stated_trust(each)):
            with suppress(UsageError):  # If it matters, the agent itself says so.
                request = IndexRequest(index=True, collections=[each])
                await ask(connection, await connection.local(READER), request, IndexState)


def conclude(result: Verification, recheck: Recheck | None, as_json: bool) -> int:
    """`recheck` adds what has changed since a report was published."""
    if as_json:
        changes = recheck.model_dump(mode="json", include={"report", "sources"}) if recheck else {}
        show_json(result.model_dump(mode="json") | changes)
    else:
        show("\n".join([result.in_words, *(recheck.changes if recheck else [])]))
    return 0 if result.passed else 1


def _requests(rows: Sequence[ClaimRow]) -> Iterator[list[ClaimRow]]:
    some: list[ClaimRow] = []
    size = 0
    for row in rows:
        if len(some) == _ROWS_A_REQUEST or size > _CHARACTERS_A_REQUEST:
            yield some
            some, size = [], 0
        some.append(row)
        size += len(row.claim) + sum(map(len, row.texts))
    yield some
