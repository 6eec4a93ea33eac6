"""Verifies every chain on a home, in its table and in its files, even while it grows."""

import asyncio
from collections.abc import Iterator

from reachnet.audit.files import FOLDER, chain_files
from reachnet.audit.inspection import TABLE, Inspection, Line
from reachnet.audit.problem import Problem
from reachnet.audit.reading import audited_databases
from reachnet.contracts.base import Contract
from reachnet.errors import StoreError
from reachnet.home import Home
from reachnet.store import audit as chain
from reachnet.store.database import Database
from reachnet.upkeep.stores import AGENT_PREFIX, opened


class ChainReport(Contract):
    agent: str
    records: int = 0
    position: int = 0
    hash: str = ""
    """Of the last record. A copy that is kept elsewhere vouches for all before it."""
    problems: list[Problem] = []


async def verify(home: Home) -> list[ChainReport]:
    reports: list[ChainReport] = []
    # Listed first, so that an agent that starts meanwhile is not taken for one without a table.
    streamed = {path.parent.name for path in (home.root / FOLDER).glob("*/*.jsonl")}
    for store in audited_databases(home):
        try:
            async with opened(home, store, chain.TABLES) as database:
                for agent in await database.run(chain.chains_in):
                    reports.append(await verify_chain(home, database, agent))
        except StoreError as error:
            reports.append(_unreadable(store.removeprefix(AGENT_PREFIX), str(error)))
    for agent in sorted(streamed - {report.agent for report in reports}):
        reports.append(_unreadable(agent, f"{FOLDER}/{agent} has records, and no table has any."))
    return reports


async def verify_chain(home: Home, database: Database, agent: str) -> ChainReport:
    stored = await database.run(lambda db: chain.read_head(db, agent))
    head = stored or chain.Head()
    try:
        lines = await asyncio.to_thread(lambda: list(_lines(home, agent, head)))
    except OSError as error:
        return _unreadable(agent, f"Cannot read {error.filename}: {error.strerror}.")
    inspection = Inspection(agent, head)
    last: chain.Link | None = None
    while page := await _page(database, agent, last):
        inspection.follow(page)
        last = page[-1]
    later = await database.run(lambda db: chain.read_head(db, agent))
    position, last_hash = (last.position, last.hash) if last else (0, "")
    problems = inspection.finish(later.position if later else position, lines)
    if lines and not later:
        # Only a chain that is older than heads has none, and that has no files either.
        place = f"The note of where {TABLE} ends was deleted."
        problems.append(Problem(agent=agent, fault="unreadable", place=place))
    return ChainReport(
        agent=agent, records=inspection.count, position=position, hash=last_hash, problems=problems
    )


async def _page(database: Database, agent: str, last: chain.Link | None) -> list[chain.Link]:
    after = last.position if last else None
    return await database.run(lambda db: chain.page_after(db, agent, after))


def _lines(home: Home, agent: str, head: chain.Head) -> Iterator[Line]:
    files = chain_files(home, agent)
    for first, path in files.items():
        if first <= head.pruned:
            continue  # A crash came between pruning the table and the files.
        name = str(path.relative_to(home.root))
        with path.open("rb") as file:
            for number, text in enumerate(file, start=1):
                line = Line.of(text.removesuffix(b"\n"), name, number)
                # The newest line may be half written. If it had been whole, its absence shows.
                is_in_progress = not text.endswith(b"\n") and first == max(files)
                if not (is_in_progress and line.position is None):
                    yield line


def _unreadable(agent: str, cause: str) -> ChainReport:
    return ChainReport(
        agent=agent, problems=[Problem(agent=agent, fault="unreadable", place=cause)]
    )
