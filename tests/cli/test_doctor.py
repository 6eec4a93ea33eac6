import socket
import sqlite3
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from reachnet.home import Home
from reachnet_cli.doctor.examining import examine


@pytest.fixture
def problems(home, tmp_path, monkeypatch):
    """What is broken, by name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("reachnet_cli.doctor.machine._what_extras_need", lambda _: [])

    async def find(port=None, at=home) -> dict[str, str]:
        found = [each for area in (await examine(at, port, False)).values() for each in area]
        assert all(bool(each.fix) == (each.status != "ok") for each in found)
        return {e.name: f"{e.detail} {e.fix}" for e in found if e.status == "broken"}

    return find


def contents(folder) -> dict:
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


async def test_a_sound_set_up_passes_and_is_left_as_it_was(problems, home, make_runtime, tmp_path):
    make_runtime("coordinator").close()
    before = contents(home.root)

    assert await problems() == await problems(at=Home(tmp_path / "new")) == {}
    assert (contents(home.root), contents(tmp_path)) == (before, {})


async def test_each_fault_is_named_with_its_fix(problems, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    (tmp_path / "reach.toml").write_text(
        'model = "openai:gpt"\n[collections."人事"]\npaths = ["gone"]\n'
        '[[approvals.webhooks]]\nurl_variable = "NO_SUCH_HOOK"\n',
        "utf-16",
    )
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("REACH_MODEL_CACHE", str(tmp_path / "file/models"))

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        found = await problems(port, Home(tmp_path / "file/home"))

    fixes = {
        "chat model": "Set OPENAI_API_KEY",
        "collection 人事": "Correct the path",
        "NO_SUCH_HOOK": "Set NO_SUCH_HOOK",
        "sandbox": "apt-get install bubblewrap",
        "all-MiniLM-L6-v2": "Set REACH_MODEL_CACHE",
        "home": "Set REACH_HOME",
        f"port {port}": "--port",
    }
    assert {name: fix for name, fix in fixes.items() if fix not in found.get(name, "")} == {}


@pytest.mark.sqlite
async def test_a_damaged_and_a_newer_store_are_told_apart(problems, home, make_runtime):
    make_runtime("qa").close()
    with closing(sqlite3.connect(home.database("agent-qa"))) as store, store:
        store.execute("INSERT INTO alembic_version VALUES ('task_9999')")
    home.database("sources").write_bytes(b"rubbish" * 1000)

    found = await problems()

    assert ("Upgrade" in found["agent-qa"], "Restore" in found["sources"]) == (True, True)


class Provider(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200 if self.headers["Authorization"] == "Bearer right" else 401)
        self.end_headers()
        self.wfile.write(b'{"data": [{"id": "small"}]}')

    def log_message(self, *_) -> None: ...


async def test_the_key_is_tried_at_the_model_s_server(problems, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("REACH_MODEL", "openai:small")
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        try:
            monkeypatch.setenv("OPENAI_API_KEY", "right")
            assert await problems() == {}
            monkeypatch.setenv("OPENAI_API_KEY", "wrong-secret")
            refused = (await problems())["chat model"]
        finally:
            server.shutdown()

    assert ("Check OPENAI_API_KEY" in refused, "wrong-secret" in refused) == (True, False)
    assert "OPENAI_BASE_URL" in (await problems())["chat model"]


def test_a_misspelled_setting_exits_1_and_the_rest_is_still_checked(reach):
    (reach.folder / "reach.toml").write_text("[retention]\ngoal_day = 3\n")

    examined = reach("doctor", "--json")

    [fault] = [each for each in examined.json["checks"] if each["status"] == "broken"]
    assert (examined.code, examined.json["ok"], fault["fix"]) == (
        1,
        False,
        "Did you mean 'goal_days'?",
    )
    assert len({each["area"] for each in examined.json["checks"]}) == 8
