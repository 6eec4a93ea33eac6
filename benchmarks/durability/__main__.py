"""Goals that each end in a delivery, under faults: python -m benchmarks.durability kill

Half are a worker's actions, and half are reports sent through a webhook channel. The exit code is
1 if any is lost, stuck, delivered twice or misreported.
"""

import argparse
import asyncio
import random
import shutil
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from benchmarks.durability.trial import Trial
from tests.support.postgres import Cluster

_USUAL_COUNTS = {"kill": 100, "restart": 9, "freeze": 6, "freeze_sender": 6}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=_USUAL_COUNTS)
    parser.add_argument("--database", choices=["sqlite", "postgresql"], default="postgresql")
    parser.add_argument("--goals", type=int, default=500)
    parser.add_argument("--faults", type=int, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--lease-seconds", type=float, default=Trial.lease_seconds)
    arguments = parser.parse_args()
    if arguments.database == "sqlite" and "restart" in arguments.kinds:
        parser.error("restart needs PostgreSQL.")
    faults = [k for k in arguments.kinds for _ in range(arguments.faults or _USUAL_COUNTS[k])]
    random.Random(arguments.seed).shuffle(faults)
    trial = Trial(arguments.goals, faults, arguments.seed, lease_seconds=arguments.lease_seconds)
    folder, started = Path(tempfile.mkdtemp(prefix="reach-durability-")), time.monotonic()
    with Cluster() if arguments.database == "postgresql" else nullcontext() as cluster:
        result = asyncio.run(trial.run(folder, cluster))
    print(f"{arguments.database}, seed {arguments.seed}, {time.monotonic() - started:.0f} s")
    print(result)
    if result.is_clean:
        shutil.rmtree(folder)
    else:
        print(f"The homes and their logs are in {folder}.")
    return not result.is_clean


raise SystemExit(main())
