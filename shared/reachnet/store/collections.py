"""Collections: the only place where an id that a goal carries becomes folders on disk."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlmodel import Field, SQLModel

from reachnet.contracts.collection import DEFAULT_COLLECTION, Collection
from reachnet.errors import UsageError
from reachnet.sources.choosing import Catalog, suggestion
from reachnet.store.database import Database
from reachnet.store.inventories import Inventories
from reachnet.store.tables import insert_new, table_of


class CollectionRow(SQLModel, table=True):
    __tablename__ = "collection"
    id: str = Field(primary_key=True)
    definition: str


_COLLECTIONS = table_of(CollectionRow)


class Collections:
    def __init__(self, database: Database, catalog: Catalog) -> None:
        database.create([_COLLECTIONS])
        self.catalog = catalog
        self.inventories = Inventories(database)
        self._database = database
        self._configured = catalog.named | catalog.defaults

    async def record(self, collection: Collection, key: str = "") -> str:
        """Its id, which is `key` if that is given."""
        for collection_id, configured in self._configured.items():
            if collection.name and collection == configured and not key:
                return collection_id
        row = {"id": key or collection.id, "definition": collection.model_dump_json()}
        statement = insert_new(_COLLECTIONS).values(row)
        await self._database.run(lambda db: db.execute(statement).rowcount)
        return key or collection.id

    def expand(self, collection_ids: Sequence[str]) -> list[str]:
        """Each id once, with the default collection replaced by those that it stands for."""
        meant = {DEFAULT_COLLECTION: list(self.catalog.defaults) or [DEFAULT_COLLECTION]}
        expanded = (each for stated in collection_ids for each in meant.get(stated, [stated]))
        return list(dict.fromkeys(expanded))

    async def resolve(self, collection_id: str) -> Collection:
        if collection_id in self._configured:
            return self._configured[collection_id]
        if collection_id == DEFAULT_COLLECTION:
            defaults = self.catalog.defaults.values()
            if paths := [path for each in defaults for path in each.paths]:
                return Collection(paths=paths)
            raise UsageError(
                "There are no documents to read. Pass --docs PATH, attach files, "
                "or start the network with `reach up --docs PATH`."
            )
        query = select(_COLLECTIONS.c.definition).where(_COLLECTIONS.c.id == collection_id)
        definition = await self._database.run(lambda db: db.scalar(query))
        if definition is None:
            raise UsageError(
                "No collection has that id. Name one that the operator recorded, or attach files."
                + suggestion(collection_id, self.catalog.named)
            )
        return Collection.model_validate_json(definition)
