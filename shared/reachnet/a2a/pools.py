"""The HTTP connections to agents: one pool for each, which reaches nothing else."""

import httpx

from reachnet.a2a.credentials import Presenter
from reachnet.a2a.neighbours import pinned_context
from reachnet.contracts.credential import Credential
from reachnet.home import Home
from reachnet.outbound.client import outbound_client
from reachnet.outbound.patience import Patience
from reachnet.outbound.policy import OutboundPolicy

MAX_REPLY_BYTES = 128 * 2**20
CONNECT_SECONDS = 5


class Pools:
    def __init__(self, patience: Patience | None = None) -> None:
        self._patience = patience
        self._home = Home.locate()
        self._with_failover: dict[str, httpx.AsyncClient] = {}
        self._pools: dict[tuple[str, Credential | None], httpx.AsyncClient] = {}

    def http(self, url: str, credential: Credential | None = None) -> httpx.AsyncClient:
        """The pool for one agent. It reaches only that origin and, for our own, its replicas."""
        if credential or not self._home.database_url:
            return self.pool(url, credential)
        if url not in self._with_failover:
            from reachnet.cluster.failover import failover_client

            self._with_failover[url] = failover_client(self._home, url, self.pool)
        return self._with_failover[url]

    def pool(self, url: str, credential: Credential | None = None) -> httpx.AsyncClient:
        """It reaches that origin only, whatever the card says."""
        if (url, credential) not in self._pools:
            pool = self._pools[url, credential] = outbound_client(
                OutboundPolicy.for_url(url),
                # An agent may be silent for as long as it works; callers set the deadline.
                timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
                max_response_bytes=MAX_REPLY_BYTES,
                max_connections=None,
                patience=self._patience,
                pinned=pinned_context,
            )
            if credential:
                pool.auth = Presenter(credential)
        return self._pools[url, credential]

    async def close(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()
