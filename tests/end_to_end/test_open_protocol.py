"""Webhooks and linked files, with real processes."""

import httpx
import pytest

from reachnet.home import Home
from tests.support.command import HANDBOOK, TOKEN, Reach, eventually
from tests.support.endpoint import Reply, serve_fixture  # noqa: F401
from tests.support.pushing import request_with, told

FACT = "The lighthouse was built in 1874."


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    folder = tmp_path_factory.mktemp("open")
    allowed = 'allowed_hosts = ["127.0.0.1"]\n'
    (folder / "reach.toml").write_text(f"[push]\n{allowed}[web]\n{allowed}")
    reach = Reach(Home(folder / "home"), folder)
    with reach.up("--docs", HANDBOOK):
        yield reach


def post(network: Reach, name: str, request: dict) -> httpx.Response:
    headers = {"Authorization": f"Bearer {TOKEN}", "A2A-Version": "1.0"}
    url = f"{network.home.address(name)}/message:send"
    return httpx.post(url, json=request, headers=headers, timeout=60)


def linking(text: str, url: str) -> dict:
    request = request_with(text)
    request["message"]["parts"].append({"url": url})
    return request


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("coordinator", "When was the lighthouse built?"),
        ("research", "When was the lighthouse built?"),
        ("qa", FACT),
    ],
)
def test_a_file_that_is_attached_by_url_is_read(network, serve, name, text):
    site = serve(Reply(FACT.encode(), headers={"Content-Type": "text/plain"}))

    task = post(network, name, linking(text, f"{site.url}/notes.txt")).json()["task"]

    assert "1874" in str(task["artifacts"])
    assert f"{site.url}/notes.txt" in str(task["artifacts"])


def test_a_link_that_would_not_be_read_is_refused(network, serve):
    site = serve()

    assert "fetches no URL" in post(network, "publishing", linking(FACT, site.url)).text
    assert "must be like" in post(network, "research", linking(FACT, "file:///notes.md")).text
    assert site.received == []


def test_notifications_outlive_a_kill(network, serve):
    hook = serve(Reply(status=503))
    post(network, "publishing", request_with(FACT, {"url": hook.url})).raise_for_status()
    eventually(lambda: hook.received)

    process = network.process_of("publishing")
    process.kill()
    hook.replies = [Reply()]

    eventually(lambda: "TASK_STATE_COMPLETED" in told(hook), 60)
    *attempts, result, _ = told(hook)
    assert set(attempts) == {"TASK_STATE_WORKING"}
    assert FACT in result
