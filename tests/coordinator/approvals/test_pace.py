import asyncio

from reachnet_coordinator.approvals import pace


async def test_an_idle_desk_rests_until_something_stirs(monkeypatch):
    monkeypatch.setattr(pace, "BRISK_SECONDS", 0)
    monkeypatch.setattr(pace, "SLOW_SECONDS", 3_600)
    desk = pace.Pace(expire_seconds=86_400)
    await desk.wait()
    desk._brisk_until = 0

    resting = asyncio.create_task(desk.wait())
    assert not (await asyncio.wait([resting], timeout=0.05))[0]
    desk.quicken()

    await resting
    await desk.wait()
