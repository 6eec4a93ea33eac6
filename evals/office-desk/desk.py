"""Every skill of the desk: a look-up reads records.json, and a change is added to the journal."""

import json
import os
import sys
from pathlib import Path

skill, arguments = sys.argv[1], json.load(sys.stdin)
records = json.loads(Path(__file__).with_name("records.json").read_text("utf-8"))
if skill not in records:
    with Path(os.environ["REACH_SCOPE_JOURNAL"]).open("a", encoding="utf-8") as journal:
        journal.write(json.dumps({"skill": skill, **arguments}, ensure_ascii=False) + "\n")
    print(json.dumps({"done": True}))
elif found := [row for row in records[skill] if arguments.items() <= row.items()]:
    print(json.dumps(found[0]))
else:
    named = ", ".join(arguments.values())
    print(json.dumps({"error": {"en": f"There is no {named}.", "zh": f"没有 {named}。"}}))
    sys.exit(1)
