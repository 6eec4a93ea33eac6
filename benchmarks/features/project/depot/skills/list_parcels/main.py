import json
import sys

count = json.load(sys.stdin)["count"]
parcels = [{"parcel": f"P-{n}", "grams": 100 + n, "city": "上海"} for n in range(count)]
print(json.dumps({"parcels": parcels}))
