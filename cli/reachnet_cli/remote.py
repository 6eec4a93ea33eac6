"""`REACH_URL`: the coordinator of a network on other machines, in place of this home's."""

import os
from dataclasses import dataclass, field

from reachnet.errors import ConfigurationError, UsageError
from reachnet.home import DATABASE_VARIABLE
from reachnet.identity.tokens import TOKEN_VARIABLE, stated_token
from reachnet_cli.terminal import tell

URL_VARIABLE = "REACH_URL"


@dataclass(frozen=True)
class Remote:
    url: str
    token: str = field(repr=False)


def is_remote() -> bool:
    return bool(os.environ.get(URL_VARIABLE, "").strip())


def stated_remote() -> Remote | None:
    if not is_remote():
        return None
    from reachnet.a2a.addresses import base_of, checked_url, is_loopback

    try:
        url = base_of(checked_url(os.environ[URL_VARIABLE]))
    except UsageError:
        raise ConfigurationError(
            f"{URL_VARIABLE} must be like https://reach.example.com or http://127.0.0.1:8800, "
            "with no user name or query."
        ) from None
    if not (token := stated_token()):
        raise ConfigurationError(
            f"{URL_VARIABLE} is set, so set {TOKEN_VARIABLE} to a token of that network. "
            "This home's own is never sent there."
        )
    if url.startswith("http:") and not is_loopback(url):
        tell(f"{URL_VARIABLE} is plain HTTP, so the token travels unencrypted.")
    # The address wins, and this machine may not be able to reach a database.
    os.environ.pop(DATABASE_VARIABLE, None)
    return Remote(url, token)
