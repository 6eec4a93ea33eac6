"""Makes sample/repository, and serves a stand-in issue tracker and DingTalk robot on loopback."""

import argparse
import json
import os
import shutil
import subprocess
import tomllib
from contextlib import suppress
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

HERE = Path(__file__).parent
SAMPLE = HERE / "sample"
PAGE_SIZE = 3


def read_work(chinese: bool) -> dict[str, list[list]]:
    def worded(value: object) -> object:
        return value.split("|")[-chinese] if isinstance(value, str) else value

    work = tomllib.loads((HERE / "sample.toml").read_text("utf-8-sig"))
    return {kind: [list(map(worded, row)) for row in rows] for kind, rows in work.items()}


def make_repository(commits: list[list]) -> None:
    repository = SAMPLE / "repository"
    shutil.rmtree(repository, ignore_errors=True)
    repository.mkdir(parents=True)
    # The user's own hooks, signing and repository have no part in a sample.
    variables = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*words: str) -> None:
        subprocess.run(["git", *words], cwd=repository, env=variables, check=True)

    git("init", "--quiet", "--initial-branch=main")
    for days_ago, author, subject in commits:
        moment = (datetime.now() - timedelta(days_ago)).astimezone().isoformat(timespec="seconds")
        for role in ("AUTHOR", "COMMITTER"):
            stated = {"NAME": author, "EMAIL": "team@example.com", "DATE": moment}
            variables.update({f"GIT_{role}_{key}": value for key, value in stated.items()})
        with (repository / "CHANGES").open("a", encoding="utf-8") as changes:
            print(subject, file=changes)
        git("add", "CHANGES")
        git("commit", "--quiet", "--message", subject)


def as_issue(number: int, state: str, label: str, assignee: str, title: str) -> dict:
    return {
        "number": number,
        "title": title,
        "state": "closed" if state == "closed" else "open",
        "labels": [{"name": label}] if label else [],
        "assignees": [{"login": assignee}] if assignee else [],
        "pull_request": {"merged_at": None} if state == "pull" else None,
    }


class StandIn(BaseHTTPRequestHandler):
    issues: list[dict] = []

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if not url.path.endswith("/issues"):
            return self.send_error(404)
        query = dict(parse_qsl(url.query))
        page = int(query.get("page", 1))
        listed = [each for each in self.issues if each["state"] == query.get("state", "open")]
        following = (
            f"http://{self.headers['Host']}{url.path}?{urlencode(query | {'page': page + 1})}"
        )
        link = f'<{following}>; rel="next"' if len(listed) > page * PAGE_SIZE else ""
        return self._reply(listed[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], link)

    def do_POST(self) -> None:
        if urlsplit(self.path).path != "/robot/send":
            return self.send_error(404)
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"]["content"]
        with (SAMPLE / "group.txt").open("a", encoding="utf-8") as group:
            print(text, end="\n\n", file=group)
        print(f"\nThe group got:\n\n{text}", flush=True)
        return self._reply({"errcode": 0, "errmsg": "ok"})

    def log_message(self, *_: object) -> None:
        """Only the group's messages are shown."""

    def _reply(self, value: object, link: str = "") -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        if link:
            self.send_header("Link", link)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=["en", "zh"], default="en", help="of the work")
    parser.add_argument("--port", type=int, default=8826, help="as in reach.toml and agent.toml")
    options = parser.parse_args()
    try:
        server = HTTPServer(("127.0.0.1", options.port), StandIn)
    except OSError as error:
        parser.exit(2, f"Cannot listen on port {options.port}: {error.strerror}.\n")
    work = read_work(options.language == "zh")
    make_repository(work["commits"])
    StandIn.issues = [as_issue(*row) for row in work["issues"]]
    print(f"Made sample/repository. Serving on port {options.port} until Ctrl-C.", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
