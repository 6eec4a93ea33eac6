"""The operator's first link to the console, which `reach up` prints."""

import asyncio
from contextlib import closing

from reachnet.errors import ReachError
from reachnet.home import COORDINATOR, Home
from reachnet.identity.signins import SignIns
from reachnet.identity.tokens import operator_hash
from reachnet.store.database import Database


def invitation(home: Home, coordinator_url: str) -> str:
    """The launcher holds only the token's hash, so it writes the link and asks nobody for it."""

    async def write() -> str:
        with closing(Database(home, f"agent-{COORDINATOR}")) as database:
            return (await SignIns(database).link(operator_hash(home), coordinator_url)).url

    try:
        return f"{'console':<12}{asyncio.run(write())}"
    except ReachError as error:  # The network is of use without it.
        return f"No sign-in link was made. {error} `reach console` makes one."
