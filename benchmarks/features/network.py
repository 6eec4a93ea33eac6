"""One network with a worker, on a scratch home, and the mocks that it sends to."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from benchmarks.features import generating
from reachnet.home import Home
from tests.support.command import Reach
from tests.support.endpoint import Endpoint, Reply
from tests.support.receivers import git, mail_server
from tests.support.registry import card

SCALES = (1, 10)
DIGEST_SECTIONS = 2


@dataclass(frozen=True)
class Network:
    reach: Reach
    mock_url: str
    """It takes any webhook, and serves a card for any agent."""


@contextmanager
def running_network(folder: Path) -> Iterator[Network]:
    """This process is given the network's home and folder too, as the library needs."""
    with ExitStack() as stack:
        mock = stack.enter_context(Endpoint([Reply(card())]))
        mock.socket.listen(1024)  # Every agent's health is asked for at once.
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        stack.callback(mock.shutdown)
        _furnish(folder, stack.enter_context(mail_server()).port)
        reach = Reach(Home(folder / "home"), folder)
        reach.environment |= {"REACH_MODEL": "", "HOOK_URL": mock.url, "HOOK_SECRET": "a-secret"}
        stack.enter_context(patch.dict(os.environ, reach.environment))
        stack.enter_context(chdir(folder))
        stack.enter_context(reach.up())
        stack.enter_context(reach.running("serve", "depot/agent.toml"))
        yield Network(reach, mock.url)


def _furnish(folder: Path, mail_port: int) -> None:
    shutil.copytree(Path(__file__).with_name("project"), folder, dirs_exist_ok=True)
    settings = folder / "reach.toml"
    settings.write_text(settings.read_text().replace("port = 25", f"port = {mail_port}"))
    git(folder, "init", "--bare", "--initial-branch=main", "reports.git")
    for scale in SCALES:
        sections = DIGEST_SECTIONS * scale
        (folder / f"digest-{sections}.md").write_text(generating.digest(sections), "utf-8")
