"""Runs the commands in the examples' READMEs, on copies that use free ports."""

import io
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, timedelta
from email import message_from_bytes, policy
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from tests.support.command import EXAMPLES, Reach, free_ports
from tests.support.skill_folders import needs_sandbox

pytestmark = [needs_sandbox, pytest.mark.timeout(400)]


def copied(example: str, port: int, home, tmp_path: Path) -> tuple[Reach, list[list[str]]]:
    """With the README's commands, each as its words."""
    folder, free = tmp_path / example, str(free_ports(1))
    shutil.copytree(EXAMPLES / example, folder, ignore=shutil.ignore_patterns("sample", "out"))
    for file in (each for each in folder.iterdir() if each.is_file()):
        file.write_text(file.read_text().replace(str(port), free))
    blocks = re.findall(r"```sh\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return Reach(home, folder), list(map(shlex.split, lines))


@contextmanager
def serving(words: list[str], folder: Path) -> Iterator[None]:
    assert words[0] == "python"
    command = [sys.executable, *words[1:]]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "Ctrl-C" in process.stdout.readline()
            yield
        finally:
            process.terminate()
    assert process.returncode == -signal.SIGTERM


def run(reach: Reach, words: list[str], code: int = 0) -> str:
    assert words[0] == "reach"
    finished = reach(*words[1:])
    assert finished.code == code, finished.stdout + finished.stderr
    return finished.stderr


def approve(reach: Reach, told: str) -> None:
    run(reach, re.search(r"reach approvals approve \w+", told)[0].split())


def test_the_weekly_report_reaches_the_group_once_and_whole(home, tmp_path):
    reach, [sample, export, english, _, evaluate] = copied("weekly-report", 8826, home, tmp_path)
    reach.environment.update([export[1].split("=")])
    group = reach.folder / "sample/group.txt"
    with serving(sample, reach.folder):
        told = run(reach, english, code=3)
        assert not group.exists()
        approve(reach, told)
        run(reach, evaluate)

    message = group.read_text()
    assert message.count("Storefront: Weekly report") == 1
    sections = ["Progress", "Risks", "Next week", "Commits", "Open issues", "References"]
    assert [line for line in message.splitlines() if line in sections] == sections
    log = ["git", "log", "--format=• %s (%aN, %h)"]
    *week, older = subprocess.check_output(
        log, cwd=reach.folder / "sample/repository", text=True
    ).splitlines()
    assert "\n".join(week) in message
    assert older not in message
    assert re.findall(r"• #(\d+)", message) == ["217", "215", "212", "203"]
    for page in (reach.folder / "en/status").iterdir():
        assert all(item in message for item in re.findall(r"(?m)^- (.*)", page.read_text()))


def test_last_quarters_refunds_arrive_once_as_a_spreadsheet(home, tmp_path):
    reach, [sample, serve, ask, evaluate] = copied("refund-report", 8825, home, tmp_path)
    inbox = reach.folder / "sample/inbox"
    with serving(sample, reach.folder):
        with reach.running(*serve[1:]):
            told = run(reach, ask, code=3)
            assert not inbox.exists()
            approve(reach, told)
        run(reach, evaluate)

    today = date.today()
    last = date(today.year, today.month - (today.month - 1) % 3, 1) - timedelta(1)
    first = date(last.year, last.month - 2, 1)
    with closing(sqlite3.connect(reach.folder / "sample/shop.db")) as database:
        expected = [
            [number, order, date.fromisoformat(day), city, reason, fen / 100, note or ""]
            for number, order, day, region, city, reason, fen, note in database.execute(
                "SELECT * FROM refunds ORDER BY refund_no"
            )
            if region == "East China" and str(first) <= day <= str(last)
        ]
    [file] = inbox.glob("*/mail.eml")
    mail = message_from_bytes(file.read_bytes(), policy=policy.default)
    [attachment] = mail.iter_attachments()
    book = CalamineWorkbook.from_filelike(io.BytesIO(attachment.get_content()))
    assert mail["To"] == "finance@example.com"
    assert attachment.get_filename() == f"Refunds in East China, {first} to {last}.xlsx"
    assert len(expected) > 10
    assert book.get_sheet_by_name("Refunds", load_merged_cells=False).to_python()[1:] == expected
    total = f"Refunds: {len(expected)}. Total: ¥{sum(row[5] for row in expected):,.2f}."
    assert total in mail.get_body(["plain"]).get_content()
