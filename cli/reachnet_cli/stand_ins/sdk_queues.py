"""Stands in for the SDK's module of queues, which before Python 3.13 loads three libraries.

Its clients and routes import these names. Only its own request handlers, which we do not use, make
a queue.
"""

from asyncio import Queue as AsyncQueue
from typing import NoReturn

__all__ = ["AsyncQueue", "QueueShutDown", "create_async_queue"]


class QueueShutDown(Exception):
    pass


def create_async_queue(maxsize: int = 0) -> NoReturn:
    raise NotImplementedError("The SDK's queues are left out of the `reach` command.")
