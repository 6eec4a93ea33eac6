"""Records the refund of an order."""

import json
import os
import sys
from pathlib import Path

wanted = json.load(sys.stdin)
order_id = wanted["order_id"]
orders = json.loads(Path(os.environ["REACH_SCOPE_ORDER_DB"]).read_text("utf-8"))
if all(order["order_id"] != order_id for order in orders):
    error = {"en": f"There is no order {order_id}.", "zh": f"没有订单 {order_id}。"}
    print(json.dumps({"error": error}))
    sys.exit(1)
changes = Path(os.environ["REACH_SCOPE_CHANGES"])
change = json.dumps({**wanted, "refunded": True}, ensure_ascii=False)
with changes.open("a", encoding="utf-8") as log:
    log.write(change + "\n")
print(change)
