"""What one process works with: its settings, its stores and its nodes."""

from functools import cached_property

from reachnet.audit.log import AuditLog
from reachnet.home import Home
from reachnet.identity.signing import Verifier
from reachnet.identity.store import TokenStore
from reachnet.nodes.executor import Executor
from reachnet.nodes.pockets import Pockets
from reachnet.nodes.rehearsal import Rehearsal
from reachnet.replicas.lease import Lease
from reachnet.settings import Settings
from reachnet.store.collections import Collections
from reachnet.store.database import Database
from reachnet.store.holds import Holds
from reachnet.store.sources import SourceStore


class Runtime:
    def __init__(self, name: str, home: Home, settings: Settings) -> None:
        self.name = name
        self.home = home
        self.settings = settings
        self.verifier = Verifier(home)
        self.database = Database(home, f"agent-{name}")
        self.audit = AuditLog(self.database, name, home, settings.audit)
        self.lease = Lease(self.database, settings.limits.lease_seconds, bool(home.database_url))
        self.pockets = Pockets(self.database, self.lease)
        self.executor = Executor(name, self.audit, self.pockets, self.verifier, Rehearsal.on(home))
        self._shared: Database | None = None
        self._tokens: Database | None = None

    @cached_property
    def sources(self) -> SourceStore:
        return SourceStore(self._shared_database())

    @cached_property
    def holds(self) -> Holds:
        return Holds(self._shared_database())

    @cached_property
    def collections(self) -> Collections:
        return Collections(self._shared_database(), self.settings.docs)

    @cached_property
    def tokens(self) -> TokenStore:
        # Apart from the sources, so that no request waits while a folder is being stored.
        self._tokens = Database(self.home, "tokens")
        return TokenStore(self._tokens, self.home)

    def close(self) -> None:
        self.database.close()
        if self._tokens:
            self._tokens.close()
        if self._shared:
            self._shared.close()

    def _shared_database(self) -> Database:
        # Several processes write to it, and one may be storing a whole folder.
        self._shared = self._shared or Database(self.home, "sources", busy_seconds=20)
        return self._shared
