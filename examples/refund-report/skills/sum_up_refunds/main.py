"""Words the mail and the spreadsheet's header in the request's language."""

import json
import os
import re
import sys
import tomllib
from collections import defaultdict
from decimal import Decimal
from pathlib import Path


def literal(text: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|&])", r"\\\1", " ".join(str(text).split()))


def summary(refunds: list[dict], words: dict) -> str:
    if not refunds:
        return words["none"]
    amounts = defaultdict(list)
    for refund in refunds:
        amounts[refund["reason"] or "–"].append(Decimal(refund["amount"] or 0))
    total = words["total"].format(count=len(refunds), total=sum(map(sum, amounts.values())))
    table = [
        f"| {literal(reason)} | {len(each):,} | {sum(each):,.2f} |"
        for reason, each in sorted(amounts.items(), key=lambda item: -sum(item[1]))
    ]
    return "\n".join([total, "", words["header"], "| --- | ---: | ---: |", *table])


arguments = json.load(sys.stdin, parse_float=Decimal)
wording = tomllib.loads(Path("wording.toml").read_text("utf-8-sig"))
words, types = wording[os.environ.get("REACH_LANGUAGE", "en")], wording["types"]
names = arguments["columns"]
refunds = [dict(zip(names, row, strict=True)) for row in arguments["rows"]]
columns = [
    {"title": words["columns"].get(name, name)} | ({"type": types[name]} if name in types else {})
    for name in names
]
markdown = f"# {literal(arguments['title'])}\n\n{summary(refunds, words)}"
json.dump({"sheet": words["sheet"], "columns": columns, "markdown": markdown}, sys.stdout)
