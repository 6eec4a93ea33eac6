from a2a.types import ListTasksRequest

from reachnet.a2a.content import Content
from reachnet.a2a.serving.store import TaskStore
from tests.support.serving import Scripted, saying, send, served


async def test_large_tasks_come_a_few_to_a_page_and_each_once(runtime, monkeypatch):
    monkeypatch.setattr("reachnet.a2a.serving.paging.PAGE_BYTES", 25_000)

    async def handle(_):
        return Content("Done.")

    async with served(Scripted(runtime, handle)) as server:
        client, request, pages = await server.client(), ListTasksRequest(), []
        sent = [await send(client, saying("x" * size)) for size in (9, 40_000, *[10_000] * 3)]
        while not pages or request.page_token:
            pages.append(await client.list_tasks(request))
            request.page_token = pages[-1].next_page_token

    assert [len(page.tasks) for page in pages] == [2, 1, 1, 1]
    assert [task.id for page in pages for task in page.tasks] == [task.id for task in sent[::-1]]
    assert {page.total_size for page in pages} == {5}


async def test_a_conversation_is_found_without_walking_its_users_other_tasks(runtime):
    TaskStore(runtime.database)
    query = "SELECT id FROM task WHERE user = 'u' AND context = 'c' ORDER BY updated DESC LIMIT 9"

    plan = await runtime.database.run(
        lambda db: db.exec_driver_sql(f"EXPLAIN QUERY PLAN {query}").all()
    )

    assert "task_by_context" in str(plan)
