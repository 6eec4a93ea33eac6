"""The durable record of approvals. The first decision on each is the only one."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, exists, select, update
from sqlmodel import Field, SQLModel

from reachnet.contracts.asking import ApprovalRequest, Decision
from reachnet.contracts.operating import Approval
from reachnet.identity.caller import OPERATOR
from reachnet.nodes.doubts import DOUBTS
from reachnet.store.database import Database
from reachnet.store.tables import insert_new, table_of


class ApprovalRow(SQLModel, table=True):
    __tablename__ = "approval"
    id: str = Field(primary_key=True)
    request: str
    holder: str
    task: str = Field(index=True)
    expires: float
    state: str = Field(index=True)
    announced: bool = Field(index=True)
    undelivered: bool = Field(index=True)


class AskerRow(SQLModel, table=True):
    """Whose task asked. An approval without one is the operator's."""

    __tablename__ = "approval_asker"
    approval: str = Field(primary_key=True)
    user: str


_APPROVALS = table_of(ApprovalRow)
_ASKERS = table_of(AskerRow)
_IS_RESTORED = exists().where(DOUBTS.c.goal == _APPROVALS.c.task).label("is_restored")
_WITH_USER = select(_APPROVALS, _ASKERS.c.user, _IS_RESTORED).outerjoin(
    _ASKERS, _ASKERS.c.approval == _APPROVALS.c.id
)
_PENDING = _APPROVALS.c.state == "pending"


@dataclass(frozen=True)
class StoredApproval:
    request: ApprovalRequest
    shown: Approval


class ApprovalStore:
    def __init__(self, database: Database) -> None:
        database.create([_APPROVALS, _ASKERS, DOUBTS])
        self._database = database

    async def open(
        self,
        requests: Sequence[ApprovalRequest],
        holder: str,
        task: str,
        expires: float,
        user: str = OPERATOR,
    ) -> None:
        shared = {"holder": holder, "task": task, "expires": expires, "state": "pending"}
        flags = {"announced": False, "undelivered": False}
        rows = [{"id": r.id, "request": r.model_dump_json(), **shared, **flags} for r in requests]
        askers = [{"approval": request.id, "user": user} for request in requests]

        def write(connection: Connection) -> None:
            connection.execute(insert_new(_APPROVALS), rows)
            connection.execute(insert_new(_ASKERS), askers)

        if rows:
            await self._database.run(write)

    async def decide(self, approval_id: str, decision: Decision) -> bool:
        """Whether this was the first decision, and in time."""
        in_time = _APPROVALS.c.expires > time.time()
        conditions = (_APPROVALS.c.id == approval_id, _PENDING)
        timing = ~in_time if decision == "expired" else in_time
        return await self._set(*conditions, timing, state=decision, undelivered=True)

    async def withdraw(self, holder: str, task: str) -> None:
        of_task = (_APPROVALS.c.holder == holder, _APPROVALS.c.task == task)
        await self._set(*of_task, _PENDING, state="withdrawn")

    async def mark_announced(self, approval_id: str) -> None:
        await self._set(_APPROVALS.c.id == approval_id, announced=True)

    async def mark_delivered(self, approval_id: str) -> None:
        await self._set(_APPROVALS.c.id == approval_id, undelivered=False)

    async def find(self, approval_id: str) -> StoredApproval | None:
        return next(iter(await self._where(_APPROVALS.c.id == approval_id)), None)

    async def pending(self) -> list[StoredApproval]:
        return await self._where(_PENDING)

    async def overdue(self) -> list[StoredApproval]:
        return await self._where(_PENDING, _APPROVALS.c.expires <= time.time())

    async def unannounced(self) -> list[StoredApproval]:
        return await self._where(_PENDING, ~_APPROVALS.c.announced)

    async def undelivered(self) -> list[StoredApproval]:
        return await self._where(_APPROVALS.c.undelivered)

    async def _set(self, *conditions: ColumnElement[bool], **values: str | bool) -> bool:
        statement = update(_APPROVALS).where(*conditions).values(values)
        return await self._database.run(lambda db: db.execute(statement).rowcount > 0)

    async def _where(self, *conditions: ColumnElement[bool]) -> list[StoredApproval]:
        query = _WITH_USER.where(*conditions).order_by(_APPROVALS.c.expires)
        found = []
        for row in await self._database.run(lambda db: db.execute(query).all()):
            request = ApprovalRequest.model_validate_json(row.request)
            shown = Approval(
                id=row.id,
                agent=request.agent,
                node=request.node,
                arguments=request.arguments,
                in_doubt=request.attempt > 0 or row.is_restored,
                recalled=request.recalled,
                unheeded=request.unheeded,
                user=row.user or OPERATOR,
                holder=row.holder,
                task=row.task,
                expires=datetime.fromtimestamp(int(row.expires), UTC),
                state=row.state,
            )
            found.append(StoredApproval(request, shown))
        return found
