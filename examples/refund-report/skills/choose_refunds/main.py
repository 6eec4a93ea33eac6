"""Turns the regions and the period that the worker read into the query's values and a title."""

import json
import os
import sys
from pathlib import Path

ALL = "all regions"

arguments = json.load(sys.stdin)
schema = json.loads(Path("schema.json").read_bytes())
choices = schema["parameters"]["properties"]["regions"]["items"]
named = [ALL] if ALL in arguments["regions"] else list(dict.fromkeys(arguments["regions"]))
regions = [each for each in choices["enum"] if each != ALL] if ALL in named else named
first_day, last_day = arguments["period"].split("/")

if os.environ.get("REACH_LANGUAGE") == "zh":
    names = "、".join(choices["aliases"][each][0] for each in named)
    title = f"{names}退款明细（{first_day} 至 {last_day}）"
else:
    title = f"Refunds in {', '.join(named)}, {first_day} to {last_day}"

values = {"regions": regions, "first_day": first_day, "last_day": last_day}
json.dump({"title": title, "filter": values}, sys.stdout)
