import json
import os
import sys
from pathlib import Path

shipped = [{"parcel": f"P-{n}", "van": n // 50} for n in range(json.load(sys.stdin)["count"])]
with Path(os.environ["REACH_SCOPE_MANIFEST"]).open("a") as manifest:
    print(json.dumps(shipped), file=manifest)
print(json.dumps({"shipped": shipped}))
