"""Reads one page of `ListTasks` from the table of tasks."""

from collections.abc import Callable
from itertools import accumulate

from a2a.types import ListTasksRequest, ListTasksResponse, Task
from a2a.utils.constants import DEFAULT_LIST_TASKS_PAGE_SIZE
from a2a.utils.task import ListTasksCursor, decode_list_tasks_cursor, encode_list_tasks_cursor
from sqlalchemy import Connection, Table, func, select, tuple_

from reachnet.errors import UsageError

PAGE_BYTES = 16 * 2**20
"""A page of tasks ends early at this size, since each may hold its attachments."""


def page_reader(
    table: Table, request: ListTasksRequest, user: str
) -> Callable[[Connection], ListTasksResponse]:
    matching = [table.c.user == user]
    if request.context_id:
        matching.append(table.c.context == request.context_id)
    if request.status:
        matching.append(table.c.state == request.status)
    if request.HasField("status_timestamp_after"):
        after = request.status_timestamp_after.ToNanoseconds()
        matching.append(table.c.updated >= _within_int64(after))
    size = request.page_size or DEFAULT_LIST_TASKS_PAGE_SIZE
    order = (table.c.updated.desc(), table.c.id.desc())
    query = select(table.c.updated, table.c.id, func.length(table.c.task))
    query = query.where(*matching).order_by(*order).limit(size + 1)
    if request.page_token:
        query = query.where(tuple_(table.c.updated, table.c.id) < _cursor(request.page_token))

    def read(db: Connection) -> ListTasksResponse:
        found = db.execute(query).all()
        fitting = sum(each <= PAGE_BYTES for each in accumulate(row[2] for row in found[:size]))
        shown = found[: fitting or 1]
        chosen = select(table.c.task).where(table.c.id.in_([row.id for row in shown]))
        tasks = map(Task.FromString, db.scalars(chosen.order_by(*order)))
        total = db.scalar(select(func.count()).select_from(table).where(*matching))
        page = ListTasksResponse(tasks=tasks, page_size=size, total_size=total)
        if len(found) > len(shown):
            page.next_page_token = encode_list_tasks_cursor(ListTasksCursor(*shown[-1][:2]))
        return page

    return read


def _cursor(page_token: str) -> tuple[int, str]:
    cursor = decode_list_tasks_cursor(page_token)
    if cursor is None or cursor.timestamp_ns is None:
        raise UsageError("The page token is not one that this agent gave out. List from the start.")
    return _within_int64(cursor.timestamp_ns), cursor.task_id


def _within_int64(nanoseconds: int) -> int:
    return min(max(nanoseconds, 0), 2**63 - 1)
