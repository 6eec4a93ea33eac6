"""The program that runs a scratch home's network and workers, for as long as it is leased."""

import argparse
from pathlib import Path

from reachnet.errors import ConfigurationError
from reachnet.files import Lock
from reachnet.home import Home
from reachnet_cli.evaluation.configuration import contained_settings
from reachnet_cli.launcher.services import find_service
from reachnet_cli.launcher.supervisor import Supervisor
from reachnet_cli.program import run_program


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("settings", type=Path)
    parser.add_argument("agents", nargs="*")
    parser.add_argument("--temporary", type=int, metavar="LOCK_DESCRIPTOR")
    arguments = parser.parse_args()
    home, agents = Home.locate(), arguments.agents
    settings = contained_settings(arguments.settings, home.folder("cards"))
    workers = [find_service(agent) for agent in agents]
    if len({worker.name for worker in workers}) < len(workers):
        raise ConfigurationError(f"Two of these workers share a name: {', '.join(agents)}.")
    Supervisor(home, settings, Lock(arguments.temporary), None, workers).run()


if __name__ == "__main__":
    run_program(main)
