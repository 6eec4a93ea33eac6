"""Grants and approval receipts: signed by the coordinator, verified by agents.

jwt and cryptography take 7 MB, so a process imports them when it first needs them.
"""

import time
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, cast, get_args

from reachnet.contracts.asking import ApprovalRequest, Decision
from reachnet.files import locked_folder, write_atomically
from reachnet.home import Home
from reachnet.identity.caller import Caller

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from jwt import Key

GRANT_SECONDS = 300

_ALGORITHM = "EdDSA"
_PRIVATE_KEY = "coordinator.key"
_PUBLIC_KEY = "coordinator.pub"


class Signer:
    def __init__(self, home: Home) -> None:
        import jwt

        key = jwt.Key.load(_private_key(_read_key(home, _PRIVATE_KEY)), _ALGORITHM)
        self._sign = partial(jwt.encode, key=key, algorithm=_ALGORITHM)

    def grant(self, caller: Caller, agent: str) -> str:
        expiry = int(time.time()) + GRANT_SECONDS
        terms = caller.model_dump(mode="json", exclude_defaults=True)
        claims = {"aud": f"grant:{agent}", "exp": expiry, **terms}
        return self._sign(claims)

    def receipt(self, request: ApprovalRequest, decision: Decision) -> str:
        # It needs no expiry: it fits one attempt of one call, and that attempt consumes it.
        claims = {"aud": f"receipt:{request.hash}", "decision": decision}
        return self._sign(claims)


class Verifier:
    def __init__(self, home: Home) -> None:
        self._home = home
        if home.database_url:
            _shared_key(home)  # Now, so that no request waits for the database.

    @cached_property
    def _key(self) -> "Key":
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
        from jwt import Key

        return Key.load(Ed25519PublicKey.from_public_bytes(public_key(self._home)), _ALGORITHM)

    def caller(self, grant: str, agent: str) -> Caller | None:
        claims = self._claims(grant, f"grant:{agent}")
        return Caller.model_validate(claims) if claims.get("grant") else None

    def decision(self, receipt: str, request: ApprovalRequest) -> Decision | None:
        decision = self._claims(receipt, f"receipt:{request.hash}").get("decision")
        return cast(Decision, decision) if decision in get_args(Decision) else None

    def _claims(self, token: str, audience: str) -> dict[str, Any]:
        import jwt

        try:
            return jwt.decode(token, self._key, [_ALGORITHM], audience=audience)
        except jwt.InvalidTokenError:
            return {}


def public_key(home: Home) -> bytes:
    return _read_key(home, _PUBLIC_KEY)


def _private_key(raw: bytes | None = None) -> "Ed25519PrivateKey":
    """That one, or else a new one."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey as Private

    return Private.generate() if raw is None else Private.from_private_bytes(raw)


@cache
def _shared_key(home: Home) -> "Ed25519PrivateKey":
    from reachnet.cluster.store import network_store

    proposed = _private_key().private_bytes_raw()
    return _private_key(network_store(home).settle(_PRIVATE_KEY, proposed))


def _read_key(home: Home, name: str) -> bytes:
    if home.database_url:
        key = _shared_key(home)
        return (
            key.private_bytes_raw() if name == _PRIVATE_KEY else key.public_key().public_bytes_raw()
        )
    folder = home.folder("keys")
    with locked_folder(folder):
        if not (folder / _PUBLIC_KEY).exists():
            key = _private_key()
            write_atomically(folder / _PRIVATE_KEY, key.private_bytes_raw(), 0o600)
            write_atomically(folder / _PUBLIC_KEY, key.public_key().public_bytes_raw())
    return (folder / name).read_bytes()
