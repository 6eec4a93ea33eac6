"""Turns a bearer token into a caller."""

import hmac
import time

from cachetools import LRUCache

from reachnet.contracts.collection import DEFAULT_COLLECTION
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller
from reachnet.identity.terms import TokenEntry
from reachnet.identity.tokens import hash_token, is_named, own_operator_hash, shared_operator_hash
from reachnet.runtime import Runtime

TRUST_SECONDS = 0.5
"""For how long a process goes by what it last read of a named token."""

_UNKNOWN = (
    "The bearer token is missing or wrong. Use one from `reach token create`, or the REACH_TOKEN "
    "that this network was started with or, if it had none, the `token` file in its REACH_HOME."
)


class Unauthenticated(UsageError):
    """The token names nobody."""


class Authenticator:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._operator_hash = own_operator_hash(runtime.home)
        self._defaults = list(runtime.settings.docs.defaults)
        self._read: LRUCache[str, tuple[float, TokenEntry, Caller]] = LRUCache(10_000)

    async def caller(self, authorization: str) -> Caller:
        scheme, _, token = authorization.partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        if is_named(token):
            return await self._named(hash_token(token))
        if token and self._is_operators(hash_token(token)):
            return Caller()
        if granted := self._runtime.verifier.caller(token, self._runtime.name):
            return granted
        raise Unauthenticated(_UNKNOWN)

    def _is_operators(self, token_hash: str) -> bool:
        known = self._operator_hash, shared_operator_hash(self._runtime.home)
        return any(hmac.compare_digest(token_hash, each) for each in known if each)

    async def holder(self, token_hash: str) -> Caller:
        """Whoever holds the operator's token, or a named one, that has this hash."""
        if self._is_operators(token_hash):
            return Caller()
        return await self._named(token_hash)

    async def _named(self, token_hash: str) -> Caller:
        now, known = time.monotonic(), self._read.get(token_hash)
        if known is None or now - known[0] >= TRUST_SECONDS:
            if (found := await self._runtime.tokens.find(token_hash)) is None:
                raise Unauthenticated(_UNKNOWN)
            known = self._read[token_hash] = now, found, self._with_defaults(found.caller)
        _, entry, caller = known
        if (state := entry.state) != "active":
            raise Unauthenticated(f"The token {entry.id} is {state}. Ask the operator for another.")
        return caller

    def _with_defaults(self, caller: Caller) -> Caller:
        """The default collection is what serves a goal that names none, and no other."""
        if DEFAULT_COLLECTION not in caller.collections:
            return caller
        collections = list(dict.fromkeys([*caller.collections, *self._defaults]))
        return caller.model_copy(update={"collections": collections})
