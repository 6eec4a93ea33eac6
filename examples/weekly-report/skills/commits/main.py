"""The latest commits, as a document that a report can quote."""

import json
import os
import re
import subprocess
import sys
from datetime import date, timedelta

WORDING = {
    "en": {
        "heading": "Commits",
        "count": "Commits from {first} to {last}, without merges: {count}.",
        "item": "{subject} ({author}, {hash})",
        "cut": "Only the newest {most} commits are listed.",
    },
    "zh": {
        "heading": "代码提交",
        "count": "{first} 至 {last} 共有 {count} 次提交（不含合并）。",
        "item": "{subject}（{author}，{hash}）",
        "cut": "这里只列出最新的 {most} 次提交。",
    },
}


def literal(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def commits_since(first: date) -> list[dict[str, str]]:
    # In the sandbox, the repository seems to belong to someone else.
    git = ["git", "-c", "safe.directory=*", "-C", os.environ["REACH_SCOPE_REPOSITORY"]]
    options = ["--no-merges", "--no-show-signature", "-z", "--format=%h%n%aN%n%s"]
    log = subprocess.run([*git, "log", *options, f"--since={first} 00:00"], capture_output=True)
    if log.returncode:
        json.dump({"error": f"git log failed: {log.stderr.decode(errors='replace')}"}, sys.stdout)
        sys.exit(1)
    records = filter(None, log.stdout.decode(errors="replace").split("\0"))
    fields = (map(literal, record.split("\n", 2)) for record in records)
    return [dict(zip(("hash", "author", "subject"), each, strict=True)) for each in fields]


arguments = json.load(sys.stdin)
words = WORDING["zh" if re.search("[一-鿿]", arguments["goal"]) else "en"]
last, most = date.today(), arguments["most"]
first = last - timedelta(arguments["days"] - 1)
commits = commits_since(first)
lines = [
    f"# {words['heading']}",
    "",
    words["count"].format(first=first, last=last, count=len(commits)),
]
lines += [words["cut"].format(most=most)] if len(commits) > most else []
lines += ["", *(f"- {words['item'].format(**commit)}" for commit in commits[:most])]
json.dump("\n".join(lines), sys.stdout)
