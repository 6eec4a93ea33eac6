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
    return hash_token(secret) == operator_hash(home)


def caller_token(home: Home) -> str:
    """What a command or a client presents: the token that it was given, or the operator's."""
    return _stated() or operator_token(home)


def operator_token(home: Home) -> str:
    if (stated := _stated()) and not is_named(stated):
        return stated
    path = home.root / "token"
    with locked_folder(home.folder("keys")):
        if not path.exists():
            write_atomically(path, secrets.token_urlsafe(32).encode(), 0o600)
    return path.read_text().strip()


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def operator_hash(home: Home) -> str:
    return os.environ.get(HASH_VARIABLE) or hash_token(operator_token(home))


def server_environment(home: Home) -> dict[str, str]:
    """This process's environment, with the token replaced by the hash of the operator's."""
    environment = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
    environment[HASH_VARIABLE] = hash_token(operator_token(home))
    environment["REACH_HOME"] = str(home.root)
    return environment


def _stated() -> str:
    stated = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (stated.isascii() and stated.isprintable()):
        raise ConfigurationError(f"{TOKEN_VARIABLE} must be printable ASCII on one line.")
    return stated


def _mark_of(home: Home) -> str:
    from reachnet.identity.signing import public_key  # Slow to import, and seldom needed here.

    return hashlib.sha256(public_key(home)).hexdigest()[:8]
