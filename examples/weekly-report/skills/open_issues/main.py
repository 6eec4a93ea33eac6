"""The tracker's open issues, as a document that a report can quote."""

import json
import os
import re
import sys
from typing import NoReturn

import httpx

MAX_PAGES = 20
WORDING = {
    "en": {
        "heading": "Open issues",
        "count": "Issues open in the tracker: {count}.",
        "item": "\\#{number} {title} ({details})",
        "cut": "Only the first {most} issues are listed.",
        "nobody": "unassigned",
        "comma": ", ",
    },
    "zh": {
        "heading": "未关闭问题",
        "count": "目前有 {count} 个问题尚未关闭。",
        "item": "\\#{number} {title}（{details}）",
        "cut": "这里只列出前 {most} 个问题。",
        "nobody": "未指派",
        "comma": "，",
    },
}


def literal(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def fail(cause: str) -> NoReturn:
    json.dump({"error": cause}, sys.stdout)
    sys.exit(1)


def open_issues(address: str) -> list[dict]:
    token = os.environ.get("TRACKER_TOKEN")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    url = httpx.URL(address).copy_merge_params({"state": "open", "per_page": 100})
    issues = {}
    with httpx.Client(headers=headers, follow_redirects=True) as client:
        for _ in range(MAX_PAGES):
            reply = client.get(url)
            if not reply.is_success:
                fail(f"The tracker answered HTTP {reply.status_code}.")
            # Both trackers list pull requests among the issues.
            issues |= {
                each["number"]: each for each in reply.json() if not each.get("pull_request")
            }
            if "next" not in reply.links:
                return list(issues.values())
            url = url.join(reply.links["next"]["url"])
    fail(f"The tracker has over {MAX_PAGES} pages of issues. Add a filter to its URL.")


def item(issue: dict, words: dict[str, str]) -> str:
    labels = [label["name"] for label in issue.get("labels") or []]
    owners = [owner["login"] for owner in issue.get("assignees") or []] or [words["nobody"]]
    details = words["comma"].join(map(literal, labels + owners))
    title = literal(issue["title"])
    return "- " + words["item"].format(number=int(issue["number"]), title=title, details=details)


arguments = json.load(sys.stdin)
words, most = WORDING["zh" if re.search("[一-鿿]", arguments["goal"]) else "en"], arguments["most"]
try:
    items = [item(issue, words) for issue in open_issues(arguments["url"])]
except httpx.HTTPError as error:
    fail(f"The tracker cannot be reached: {error}")
except (ValueError, KeyError, TypeError, AttributeError):
    fail("The tracker's reply is not a list of issues. Check the URL in reach.toml.")
lines = [f"# {words['heading']}", "", words["count"].format(count=len(items))]
lines += [words["cut"].format(most=most)] if len(items) > most else []
json.dump("\n".join([*lines, "", *items[:most]]), sys.stdout)
