"""Stands in for uvicorn's command line, which loads click and multiprocessing."""

from typing import NoReturn

from uvicorn.server import Server

__all__ = ["Server", "main", "run"]


def run(*_: object, **__: object) -> NoReturn:
    raise NotImplementedError("uvicorn's command line is left out of the `reach` command.")


main = run
