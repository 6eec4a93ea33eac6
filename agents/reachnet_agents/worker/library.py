"""Procedural memory: the procedures that were saved on one worker, and the routes to them."""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection, delete, insert, select
from sqlmodel import Field, SQLModel
from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import guarded_route, read_body
from reachnet.contracts.procedure import PROCEDURES_PATH, SavedProcedure, SaveRequest
from reachnet.errors import UsageError
from reachnet.runtime import Runtime
from reachnet.store.tables import table_of
from reachnet_agents.worker.repertoire import Repertoire
from reachnet_agents.worker.saving import generalize

MAX_PROCEDURES = 200


class ProcedureRow(SQLModel, table=True):
    __tablename__ = "saved_procedure"
    name: str = Field(primary_key=True)
    procedure: str


_PROCEDURES = table_of(ProcedureRow)
_ALL = select(_PROCEDURES.c.procedure).order_by(_PROCEDURES.c.name)


class Library:
    def __init__(
        self, runtime: Runtime, declared: Repertoire, changed: Callable[[Repertoire], None]
    ) -> None:
        runtime.database.create([_PROCEDURES])
        self._runtime = runtime
        self._declared = declared
        self._changed = changed
        self._latest: tuple[Sequence[SavedProcedure], Repertoire] = ([], declared)

    def routes(self) -> list[Route]:
        async def listing(_: Request) -> object:
            return await self.listing()

        async def save(request: Request) -> object:
            return await self.save(await read_body(request, SaveRequest))

        async def forget(request: Request) -> object:
            return await self.forget(request.path_params["name"])

        return [
            guarded_route("GET", PROCEDURES_PATH, "admin", listing),
            guarded_route("POST", PROCEDURES_PATH, "admin", save),
            guarded_route("DELETE", PROCEDURES_PATH + "/{name}", "admin", forget),
        ]

    def repertoire(self, saved: Sequence[SavedProcedure]) -> Repertoire:
        latest, repertoire = self._latest
        return repertoire if saved == latest else self._declared.including(saved)

    async def current(self) -> list[SavedProcedure]:
        """Read each time, since another replica may have saved one."""
        texts = await self._runtime.database.run(lambda db: db.scalars(_ALL).all())
        saved = [SavedProcedure.model_validate_json(text) for text in texts]
        if saved != self._latest[0]:
            self._latest = saved, self._declared.including(saved)
            self._changed(self._latest[1])
        return saved

    async def listing(self) -> list[SavedProcedure]:
        problem = self._declared.problem_with
        return [each.model_copy(update={"problem": problem(each)}) for each in await self.current()]

    async def save(self, request: SaveRequest) -> SavedProcedure:
        saved = await self.current()
        _require_room(request.name, [each.name for each in saved])
        procedure = generalize(request, self.repertoire(saved))
        if problem := self._declared.problem_with(procedure):
            raise UsageError(f"The goal cannot be saved: {problem}")
        row = insert(_PROCEDURES).values(name=procedure.name, procedure=procedure.model_dump_json())

        def write(db: Connection) -> int:
            # Again, since another replica may have saved one meanwhile.
            _require_room(procedure.name, db.scalars(select(_PROCEDURES.c.name)).all())
            return db.execute(row).rowcount

        await self._change("procedure_saved", procedure, write)
        return procedure

    async def forget(self, name: str) -> SavedProcedure:
        procedure = next((each for each in await self.current() if each.name == name), None)
        if procedure is None:
            raise UsageError(f"No saved procedure is named {name[:80]!r}.")
        row = delete(_PROCEDURES).where(_PROCEDURES.c.name == name)
        await self._change("procedure_forgotten", procedure, lambda db: db.execute(row).rowcount)
        return procedure

    async def _change(
        self, event: str, procedure: SavedProcedure, write: Callable[[Connection], int]
    ) -> None:
        await self._runtime.database.run(write)
        await self._runtime.audit.record(event, procedure.goal, name=procedure.name)
        await self.current()


def _require_room(name: str, taken: Sequence[str]) -> None:
    if name in taken:
        raise UsageError(f"A procedure is already named {name!r}. Forget it first.")
    if len(taken) >= MAX_PROCEDURES:
        raise UsageError(f"A worker keeps at most {MAX_PROCEDURES} procedures. Forget some.")
