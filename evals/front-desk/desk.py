"""Every skill of the front desk. A lookup finds any booking confirmed, and a change is noted."""

import json
import os
import sys
from pathlib import Path

skill, arguments = sys.argv[1], json.load(sys.stdin)
if skill == "booking_status":
    print(json.dumps({**arguments, "status": "confirmed"}))
else:
    with Path(os.environ["REACH_SCOPE_JOURNAL"]).open("a", encoding="utf-8") as journal:
        print(json.dumps({"skill": skill, **arguments}), file=journal)
    print(json.dumps({"done": True}))
