"""Bearer tokens: the operator's, and named ones. Callers hold them; servers hold only hashes."""

import hashlib
import os
import re
import secrets

from reachnet.errors import ConfigurationError
from reachnet.files import locked_folder, write_atomically
from reachnet.home import Home

TOKEN_VARIABLE = "REACH_TOKEN"
HASH_VARIABLE = "REACH_TOKEN_SHA256"

# Known by its form alone, so that one which is revoked, cut short or from another home is still
# never taken for the operator's.
_NAMED = re.compile(r"rch_([0-9a-f]{8})_([0-9a-f]{12})_")


def is_named(token: str) -> bool:
    return bool(_NAMED.match(token))


def id_in(token: str) -> str | None:
    named = _NAMED.match(token)
    return named[2] if named else None


def new_named_token(home: Home, token_id: str) -> str:
    return f"rch_{_mark_of(home)}_{token_id}_{secrets.token_hex(24)}"


def is_token_of(home: Home, secret: str) -> bool:
    """Whether it is this home's operator token, or a named one that this home issued."""
    if named := _NAMED.match(secret):
        return named[1] == _mark_of(home)
    return hash_token(secret) in (own_operator_hash(home), shared_operator_hash(home))


def caller_token(home: Home) -> str:
    """What a command or a client presents: the token that it was given, or the operator's."""
    return stated_token() or operator_token(home)


def operator_token(home: Home) -> str:
    if _is_stated():
        return stated_token()
    path = home.root / "token"
    with locked_folder(home.folder("keys")):
        if not path.exists():
            write_atomically(path, secrets.token_urlsafe(32).encode(), 0o600)
    return path.read_text().strip()


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def operator_hash(home: Home) -> str:
    """The same for every replica."""
    return shared_operator_hash(home) or own_operator_hash(home)


def own_operator_hash(home: Home) -> str:
    """Of the token that this process was started with. With a shared database it may have none."""
    return os.environ.get(HASH_VARIABLE) or _own_hash(home)


def shared_operator_hash(home: Home) -> str:
    """Of the token that the network's coordinators were last started with."""
    return directory.operator_hash if (directory := home.directory) else ""


def share_operator_hash(home: Home, is_temporary: bool) -> None:
    """For a home that starts a coordinator. Only a stated token replaces another home's."""
    if not home.database_url:
        return
    from reachnet.cluster.store import OPERATOR_HASH, network_store

    store = network_store(home)
    if _is_stated() and not is_temporary:
        store.replace(OPERATOR_HASH, hash_token(operator_token(home)).encode())
    elif not store.is_anothers(OPERATOR_HASH):  # Else no token is generated, only to be refused.
        store.renew(OPERATOR_HASH, hash_token(operator_token(home)).encode())


def server_environment(home: Home, is_temporary: bool = False) -> dict[str, str]:
    """This process's environment, with the token replaced by the hash of the operator's."""
    environment = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
    environment[HASH_VARIABLE] = (
        hash_token(operator_token(home)) if is_temporary else _own_hash(home)
    )
    environment["REACH_HOME"] = str(home.root)
    return environment


def _own_hash(home: Home) -> str:
    return hash_token(operator_token(home)) if _is_stated() or not home.database_url else ""


def _is_stated() -> bool:
    return bool((stated := stated_token()) and not is_named(stated))


def stated_token() -> str:
    stated = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (stated.isascii() and stated.isprintable()):
        raise ConfigurationError(f"{TOKEN_VARIABLE} must be printable ASCII on one line.")
    return stated


def _mark_of(home: Home) -> str:
    from reachnet.identity.signing import public_key  # Slow to import, and seldom needed here.

    return hashlib.sha256(public_key(home)).hexdigest()[:8]
