"""The program behind `reach up`, `reach serve` and a temporary network."""

import argparse
import os

# Without this, setting a process's title wipes what `ps` shows of its environment.
os.environ["SPT_NOENV"] = "1"

from setproctitle import setproctitle

from reachnet.files import Lock
from reachnet.home import Home
from reachnet_cli.imports import importing_for_good
from reachnet_cli.launcher.supervisor import Supervisor
from reachnet_cli.program import run_program

_RESUME = "--resume"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--serve")
    parser.add_argument("--port", type=int)
    parser.add_argument("--docs", action="append", default=[])
    parser.add_argument("--temporary", type=int, metavar="LOCK_DESCRIPTOR")
    parser.add_argument("--continues", default="", metavar="GOAL_OR_APPROVAL")
    parser.add_argument(_RESUME, type=int, metavar="STATE_DESCRIPTOR")
    arguments = parser.parse_args()
    if arguments.serve:
        with importing_for_good():
            from reachnet_cli.launcher.serving import serve_alone
        serve_alone(arguments.serve, arguments.port, arguments.docs)
    kind = "network (temporary)" if arguments.temporary else f"up --port {arguments.port}"
    setproctitle(f"reach {kind}")
    if arguments.resume:
        return Supervisor.resume(arguments.resume)
    with importing_for_good():
        from reachnet.settings import load_settings
        from reachnet_cli.launcher.leasing import take_over
        from reachnet_cli.launcher.origin import record_origin, return_to_origin

    home = Home.locate()
    docs = return_to_origin(home, arguments.continues) if arguments.temporary else arguments.docs
    settings = load_settings(docs)
    network = Lock(arguments.temporary) if arguments.temporary else take_over(home)
    record_origin(home, docs)
    return Supervisor(home, settings, network, arguments.port).run(_RESUME)


run_program(main)
