"""The coordinator's routes for named tokens."""

import asyncio
import unicodedata
from dataclasses import dataclass

from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.gate import REVOKES
from reachnet.a2a.serving.guarded import ANY_SCOPE, Forbidden, Missing, guarded_route, read_body
from reachnet.contracts.collection import DEFAULT_COLLECTION
from reachnet.errors import UsageError
from reachnet.identity.authenticating import TRUST_SECONDS
from reachnet.identity.caller import OPERATOR
from reachnet.identity.terms import TokenEntry, TokenRequest
from reachnet.runtime import Runtime
from reachnet.sources.choosing import suggestion

_AUDITED_AS = "tokens"


@dataclass(frozen=True)
class TokenRoutes:
    runtime: Runtime

    def all(self) -> list[Route]:
        return [
            guarded_route("GET", "/tokens", "admin", self._list),
            guarded_route("POST", "/tokens", "admin", self._create),
            guarded_route("DELETE", "/tokens/{which}", "admin", self._revoke),
            guarded_route("DELETE", "/caller", ANY_SCOPE, self._give_up),
        ]

    async def _list(self, _: Request) -> object:
        return await self.runtime.tokens.entries()

    async def _create(self, request: Request) -> object:
        wanted = await read_body(request, TokenRequest)
        if wanted.user == OPERATOR and request.auth.user != OPERATOR:
            raise Forbidden("Only the operator makes a token for the user operator.")
        for collection in wanted.collections:
            await self._require_collection(collection)
        issued = await self.runtime.tokens.issue(wanted)
        await self._audit("token_created", issued, request)
        return issued

    async def _revoke(self, request: Request) -> object:
        which = unicodedata.normalize("NFKC", request.path_params["which"])
        entries = await self.runtime.tokens.entries()
        meant = [each for each in entries if each.id == which]
        meant = meant or [each for each in entries if each.user == which and not each.revoked]
        if not meant:
            raise Missing("No token has that id or user. `reach token list` shows those there are.")
        revoked = [await self._end(entry, request) for entry in meant]
        await asyncio.sleep(TRUST_SECONDS)  # So that no process takes them after this reply.
        return revoked

    async def _give_up(self, request: Request) -> object:
        for entry in await self.runtime.tokens.entries():
            if entry.id == request.auth.token_id:
                return await self._end(entry, request)
        raise UsageError("Only a named token can be given up.")

    async def _end(self, entry: TokenEntry, request: Request) -> TokenEntry:
        request.scope[REVOKES] = True
        revoked = await self.runtime.tokens.revoke(entry)
        if not entry.revoked:
            await self._audit("token_revoked", entry, request)
        return revoked

    async def _require_collection(self, collection: str) -> None:
        collections = self.runtime.collections
        try:
            if collection != DEFAULT_COLLECTION:
                await collections.resolve(collection)
        except UsageError:
            fix = suggestion(collection, collections.catalog.named) or " Define it in reach.toml."
            raise UsageError(f"The network has no collection {collection[:80]!r}.{fix}") from None

    async def _audit(self, event: str, entry: TokenEntry, request: Request) -> None:
        terms = entry.model_dump(
            mode="json", include={"id", "scopes", "collections", "approves_for", "expires"}
        )
        await self.runtime.audit.record(
            event, _AUDITED_AS, user=request.auth.user, holder=entry.user, **terms
        )
