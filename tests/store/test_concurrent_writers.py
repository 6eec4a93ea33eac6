"""Several replicas on one store. Each has its own connection and its own thread."""

import asyncio
import threading
import time
from contextlib import closing
from itertools import chain

import pytest

from reachnet.audit.verifying import verify
from reachnet.contracts.asking import ApprovalRequest
from reachnet.contracts.memory import Memory
from reachnet.errors import StoreUnavailable, UsageError
from reachnet.memory.store import Changes, MemoryStore
from reachnet_coordinator.approvals.store import ApprovalStore
from reachnet_coordinator.handovers import Handovers
from tests.store.ledger import LEDGER, append, numbers


async def test_work_that_reads_and_then_writes_sees_no_other_writer_in_between(home, opener):
    replicas = [opener(home, LEDGER) for _ in range(3)]

    async def work(replica):
        return [await replica.run(append) for _ in range(20)]

    given = await asyncio.gather(*map(work, replicas * 2))

    assert sorted(chain(*given)) == await replicas[0].run(numbers) == [*range(1, 121)]


async def test_a_write_between_a_read_and_the_lock_has_the_work_run_again(home, opener):
    slow, quick = opener(home, LEDGER), opener(home)
    has_read, overtaken = threading.Event(), threading.Event()

    def dawdle(db):
        number = len(numbers(db)) + 1
        has_read.set()
        overtaken.wait(30)
        db.execute(LEDGER.insert(), {"number": number})

    dawdling = slow.run(dawdle)
    await asyncio.to_thread(has_read.wait)
    await quick.run(append)
    overtaken.set()
    await dawdling

    assert await quick.run(numbers) == [1, 2]


async def test_reading_does_not_wait_for_a_writer_nor_see_its_work(home, opener):
    writer, reader = opener(home, LEDGER), opener(home)
    has_written, was_read = threading.Event(), threading.Event()

    writing = writer.run(lambda db: (append(db), has_written.set(), was_read.wait(30)))
    await asyncio.to_thread(has_written.wait)
    seen = await reader.run(numbers)
    was_read.set()
    await writing

    assert (seen, await reader.run(numbers)) == ([], [1])


async def test_work_that_refuses_is_undone_alone_and_its_caller_hears_why(home, opener):
    def refuse(db):
        append(db)
        raise UsageError("No room")

    database = opener(home, LEDGER)
    works = map(database.run, (append, refuse, append))
    first, refusal, second = await asyncio.gather(*works, return_exceptions=True)

    assert (first, repr(refusal), second) == (1, "UsageError('No room')", 2)


async def test_of_decisions_at_several_coordinators_only_one_counts(home, opener):
    stores = [ApprovalStore(opener(home)) for _ in range(3)]
    asked = {"agent": "a", "task": "t", "node": "n", "arguments": "{}"}
    requests = [ApprovalRequest(**asked, call=str(number)) for number in range(10)]
    await asyncio.gather(*(store.open(requests, "a", "t", time.time() + 600) for store in stores))
    decisions = ("approved", "rejected", "approved")

    for request in requests:
        pairs = zip(stores, decisions, strict=True)
        firsts = await asyncio.gather(*(store.decide(request.id, said) for store, said in pairs))

        assert firsts.count(True) == 1
        assert (await stores[0].find(request.id)).shown.state == decisions[firsts.index(True)]


async def test_replicas_extend_one_audit_chain_and_keep_a_once_record_once(home, make_runtime):
    async def work(log):
        for number in range(15):
            log.exhibit(f"candidates {number}")
            await asyncio.gather(log.record("step", "g"), log.record("plan", "g", once=number))

    await asyncio.gather(*(work(make_runtime("qa").audit) for _ in range(3)))

    [report] = await verify(home)
    assert (report.records, report.problems) == (3 * 15 + 15, [])


async def test_only_one_coordinator_begins_a_handover(home, opener):
    first, second = Handovers(opener(home)), Handovers(opener(home))
    await first.begin("goal", "call", "desk")

    with pytest.raises(StoreUnavailable, match="Another coordinator"):
        await second.begin("goal", "call", "desk")


def scene(name: str) -> Memory:
    return Memory(id=name, tier="scene", text=f"The order {name}")


async def test_no_replica_s_index_misses_a_memory_that_another_keeps(home):
    with closing(MemoryStore(home)) as one, closing(MemoryStore(home)) as other:
        seen, version = set(), Changes()
        for number in range(10):
            keeping = (
                one.keep("ann", [scene(f"a{number}")]),
                other.keep("ann", [scene(f"b{number}")]),
            )
            *_, version = await asyncio.gather(*keeping, other.changes("ann", version))
            seen |= {row.id for row in version.rows}
        version = await other.changes("ann", version)

    assert (version.revision, len(seen | {row.id for row in version.rows})) == (20, 20)


async def test_a_summary_does_not_bring_back_a_scene_that_was_forgotten_meanwhile(home):
    with closing(MemoryStore(home)) as one, closing(MemoryStore(home)) as other:
        await one.keep("ann", [scene("a"), scene("b")])
        await other.forget("ann", ["a"])

        await one.keep("ann", [scene("a and b")], replacing=["a", "b"])

        assert [memory.id for memory in await one.page("ann")] == ["b"]
