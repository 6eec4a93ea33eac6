"""The scenes of direct calls, by user and A2A context. Those of goals are the coordinator's."""

from sqlalchemy import Connection, Index, delete, insert, select
from sqlmodel import Field, SQLModel

from reachnet.contracts.action import Scene
from reachnet.store.database import Database
from reachnet.store.tables import table_of
from reachnet_agents.worker.recollection import FRESH_SECONDS


class SceneRow(SQLModel, table=True):
    __tablename__ = "conversation_scene"
    __table_args__ = (Index("conversation_scene_by_user", "user", "at"),)
    task: str = Field(primary_key=True)
    user: str
    conversation: str
    at: float = Field(index=True)
    scene: str


_SCENES = table_of(SceneRow)


class Conversations:
    def __init__(self, database: Database, max_records: int) -> None:
        database.create([_SCENES])
        self._database = database
        self._max_records = max_records

    async def scenes(self, user: str, conversation: str, task: str) -> list[Scene]:
        """Of the other tasks, newest first."""
        query = (
            select(_SCENES.c.scene)
            .where(_SCENES.c.user == user, _SCENES.c.conversation == conversation)
            .where(_SCENES.c.task != task)
            .order_by(_SCENES.c.at.desc())
            .limit(self._max_records)
        )
        texts = await self._database.run(lambda db: db.scalars(query).all())
        return [Scene.model_validate_json(text) for text in texts]

    async def keep(self, user: str, conversation: str, scene: Scene) -> None:
        """The user's oldest go once there are too many, and anyone's once they are stale."""
        own = _SCENES.c.user == user
        newest = select(_SCENES.c.task).where(own).order_by(_SCENES.c.at.desc())
        row = {"task": scene.id, "user": user, "conversation": conversation, "at": scene.at}

        def write(db: Connection) -> None:
            is_stale = _SCENES.c.at < scene.at - FRESH_SECONDS
            db.execute(delete(_SCENES).where(is_stale | (_SCENES.c.task == scene.id)))
            db.execute(insert(_SCENES).values(**row, scene=scene.model_dump_json()))
            db.execute(delete(_SCENES).where(_SCENES.c.task.in_(newest.offset(self._max_records))))

        await self._database.run(write)
