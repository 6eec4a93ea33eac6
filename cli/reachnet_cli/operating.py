"""For commands that work on the stores themselves, and not through the network."""

import os

from reachnet.errors import RunError, UsageError
from reachnet.home import Home
from reachnet.identity.caller import OPERATOR
from reachnet.identity.tokens import TOKEN_VARIABLE, is_named


def as_operator(command: str) -> tuple[Home, str]:
    """The home, and the name to record. It makes no token, since a restore may bring one."""
    if os.environ.get("REACH_URL"):
        raise UsageError(
            f"`reach {command}` works on the stores themselves, and REACH_URL names a network "
            "elsewhere. Run it on one of that network's machines, or unset REACH_URL."
        )
    if is_named(os.environ.get(TOKEN_VARIABLE, "").strip()):
        raise RunError(
            f"`reach {command}` is for the operator, and {TOKEN_VARIABLE} is a named token. "
            "Unset it."
        )
    return Home.locate(), OPERATOR
