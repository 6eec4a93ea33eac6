"""Trades the operator's token for one that only submits, to the documents that were named."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress

from reachnet.contracts.collection import DEFAULT_COLLECTION
from reachnet.errors import ReachError, UsageError
from reachnet.identity.terms import IssuedToken, TokenEntry, TokenRequest
from reachnet.identity.tokens import HASH_VARIABLE, TOKEN_VARIABLE, operator_hash
from reachnet.sources.choosing import Catalog, Location
from reachnet_cli.collections import record_collection
from reachnet_cli.connection import Connection
from reachnet_cli.launcher.leasing import Lease


class Access:
    def __init__(
        self, connection: Connection, lease: Lease | None, docs: Sequence[Location]
    ) -> None:
        self._connection = connection
        self._lease = lease
        self._docs = docs
        self._collections: list[str] | None = None
        self._is_traded = False
        self._opening = asyncio.Lock()
        # Beside the first requests, since a workbench gives a server only seconds to answer them.
        self._early = asyncio.create_task(self._open_early())

    async def collections(self) -> list[str]:
        """What the workbench may read. Every call on the network comes here first."""
        async with self._opening:
            if self._collections is None:
                if self._lease:
                    await asyncio.to_thread(self._lease.wait_until_ready)
                self._collections = await self._open()
            return self._collections

    async def close(self) -> None:
        await self._early
        if self._is_traded:
            with suppress(ReachError):  # Nothing else holds the token.
                await self._connection.operate("DELETE", "/caller", TokenEntry)

    async def _open_early(self) -> None:
        with suppress(ReachError):  # The first call tries again, and tells the workbench.
            await self.collections()

    async def _open(self) -> list[str]:
        connection = self._connection
        caller = await connection.caller()
        if not caller.is_operator and caller.scopes != ["submit"]:
            raise UsageError("Give `reach mcp` a token whose only scope is submit.")
        if self._docs:
            collections = await record_collection(connection, self._docs)
        elif caller.is_operator:
            has_default = await connection.operate("GET", "/collections", Catalog)
            collections = [DEFAULT_COLLECTION] if has_default else []
        else:
            collections = list(filter(caller.may_read, caller.default_collections))
        if caller.is_operator:
            await self._trade(collections or [DEFAULT_COLLECTION])
        return collections

    async def _trade(self, collections: list[str]) -> None:
        connection = self._connection
        user = (await connection.caller()).user
        wanted = TokenRequest(user=user, collections=collections, note="reach mcp")
        connection.present((await connection.operate("POST", "/tokens", IssuedToken, wanted)).token)
        self._is_traded = True
        os.environ[HASH_VARIABLE] = operator_hash(connection.home)
        os.environ.pop(TOKEN_VARIABLE, None)
