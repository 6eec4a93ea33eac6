import asyncio
import threading
import time

import pytest
from sqlalchemy import exists, false

from reachnet.errors import StoreUnavailable
from reachnet.nodes.pockets import Pocket
from reachnet.replicas import roll
from tests.support.pushing import until


def test_a_replica_is_silent_once_its_count_has_stood_still_for_its_own_lease():
    brief, patient = roll.Replica("a", "A", 1, 5), roll.Replica("b", "B", 1, 60)
    beating = roll.Replica("c", "C", 1, 5)

    seen = roll.sighted({}, [brief, patient, beating], now=100)
    seen = roll.sighted(seen, [brief, patient, beating._replace(beats=2)], now=104)

    assert roll.silent(seen, now=105) == []
    assert roll.silent(seen, now=106) == [brief]


async def test_one_that_beats_at_the_last_moment_is_not_struck_off(make_replica):
    runtime, seen = make_replica(), roll.Replica("a", "A", 0, 5)

    def race(db):
        roll.enrol(db, seen)
        roll.Renewal()("a", db)
        roll.strike_off(db, [seen])
        return roll.is_enrolled(db, "a")

    assert await runtime.database.run(race)


@pytest.mark.sqlite
async def test_on_one_machine_it_writes_nothing_and_starts_no_timer(runtime):
    tasks = asyncio.all_tasks()
    await runtime.lease.take()

    assert (runtime.lease.is_held, runtime.lease.is_senior) == (True, True)
    assert await runtime.lease.live_processes() == set()
    assert asyncio.all_tasks() == tasks


async def test_a_replica_that_was_struck_off_commits_nothing_even_before_it_knows(make_replica):
    runtime = make_replica()
    await runtime.lease.take()
    first = runtime.lease.id

    runtime.database.run(lambda db: roll.leave(db, runtime.lease.process))
    with pytest.raises(StoreUnavailable):
        await runtime.pockets.keep("task", "call", Pocket(1))

    assert await runtime.pockets.open("task", "call") == Pocket()
    await until(lambda: runtime.lease.id not in ("", first))
    await runtime.lease.give_up(5)


async def test_work_stops_as_a_frozen_process_wakes_and_before_it_takes_a_step(make_replica):
    lease, steps = make_replica(limits={"lease_seconds": 1}).lease, []
    await lease.take()

    async def work():
        await asyncio.sleep(1.1)
        steps.append("taken")

    working = asyncio.create_task(work())
    lease.when_lapsed(working.cancel)
    await asyncio.sleep(0)
    time.sleep(1.2)  # noqa: ASYNC251 (this is the freeze)

    assert not lease.is_held
    await asyncio.wait([working])
    assert steps == []
    await lease.give_up(5)


async def test_a_writer_that_holds_the_store_costs_nobody_a_lease(make_replica):
    runtime, free = make_replica(limits={"lease_seconds": 1}), threading.Event()
    await runtime.lease.take()
    first = runtime.lease.id

    holding = runtime.database.run(lambda db: (roll.leave(db, "nobody"), free.wait(60)))
    await asyncio.sleep(1.2)
    free.set()
    await holding

    assert (runtime.lease.is_held, runtime.lease.id) == (True, first)
    await runtime.lease.give_up(5)


async def test_work_is_looked_for_only_at_beats_that_find_a_sign_of_it(make_replica):
    lease, looks = make_replica().lease, []
    await lease.take()
    lease.when_there_is(false(), lambda: looks.append("idle"))
    lease.when_there_is(exists().select_from(roll.REPLICAS.alias()), lambda: looks.append("busy"))

    await until(lambda: len(looks) > 1)

    assert set(looks) == {"busy"}
    await lease.give_up(5)


async def test_one_replica_at_a_time_is_senior(make_replica):
    first, second = make_replica().lease, make_replica().lease
    await first.take()
    await second.take()
    assert (first.is_senior, second.is_senior) == (True, False)

    await first.give_up(5)
    await until(lambda: second.is_senior)

    assert not first.is_senior
    await second.give_up(5)
