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
        tell(f"Error: {error}")
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)
