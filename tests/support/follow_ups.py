"""Goals of one user in a row, through the coordinator's routing and memory and a real worker."""

import json
import tomllib
from pathlib import Path

from tests.support.workers import Conversation

ORDER = "ORD-2024-0815"


def cases_in(file: Path) -> list[list[str]]:
    return tomllib.loads(file.read_text("utf-8"))["cases"]


def pending(task: Conversation) -> list[tuple[str, dict]]:
    return [(each.node, json.loads(each.arguments)) for each in task.waiting.approvals]
