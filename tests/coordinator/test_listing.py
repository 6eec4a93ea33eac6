import httpx
import pytest
from a2a.types import Role, Task, TaskState
from starlette.applications import Starlette

from reachnet.a2a.content import Content, File
from reachnet.a2a.serving.store import StoredTask, TaskStore
from reachnet.a2a.tasks import new_message
from reachnet.contracts.goal import GoalResult
from reachnet.identity.caller import Caller
from reachnet_coordinator.listing import listing_route

LI = Caller(user="li", scopes=["submit"])


def goal(number: int, state: str | None) -> Task:
    task = Task(id=f"g{number}", history=[new_message(Content(f"目标 {number}"), Role.ROLE_USER)])
    task.status.state = TaskState.TASK_STATE_COMPLETED if state else TaskState.TASK_STATE_WORKING
    task.status.timestamp.FromMilliseconds(1000 * number + 1)
    if state:
        result = GoalResult(id=task.id, goal=f"目标 {number}", state=state, reason="Why.")
        task.artifacts.add(parts=Content.of(result, "Text.", [File("a.md", b"A")]).to_parts())
    return task


@pytest.fixture
async def http(runtime, monkeypatch):
    monkeypatch.setattr("reachnet_coordinator.listing._PAGE", 2)
    store = TaskStore(runtime.database)
    for number, state in enumerate(["completed", "completed", "no_evidence", None]):
        await store.save(StoredTask(goal(number, state), LI))
    await store.save(StoredTask(goal(9, "completed"), Caller(user="wang")))
    app = Starlette(routes=[listing_route(store)])

    async def as_li(scope, receive, send):
        await app(scope | {"auth": LI}, receive, send)

    async with httpx.AsyncClient(transport=httpx.ASGITransport(as_li), base_url="http://t") as http:
        yield http


async def test_only_the_callers_goals_are_listed_newest_first_up_to_the_limit(http):
    three, every = [(await http.get("/goals", params={"limit": n})).json() for n in (3, 50)]

    assert three == [
        {"id": "g3", "state": "working", "updated": "1970-01-01T00:00:03Z", "goal": "目标 3"},
        {"id": "g2", "state": "no_evidence", "updated": "1970-01-01T00:00:02Z", "goal": "目标 2"},
        {"id": "g1", "state": "completed", "updated": "1970-01-01T00:00:01Z", "goal": "目标 1"},
    ]
    assert [each["id"] for each in every] == ["g3", "g2", "g1", "g0"]


async def test_a_limit_that_is_no_count_is_refused(http):
    for limit in ("0", "-1", "many", "9" * 5000):
        assert (await http.get("/goals", params={"limit": limit})).status_code == 400
