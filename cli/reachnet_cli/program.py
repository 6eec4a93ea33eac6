"""How each of our programs begins and ends."""

import sys
from collections.abc import Callable

from reachnet.errors import ReachError
from reachnet_cli.imports import trim_imports
from reachnet_cli.terminal import tell


def run_program(main: Callable[[], object]) -> None:
    trim_imports()
    try:
        main()
    except ReachError as error:
        tell(_worded(str(error)))
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)


def _worded(error: str) -> str:
    if error.isascii():
        return f"Error: {error}"
    from reachnet_cli.wording import wording_around

    return wording_around("", error)("error")
