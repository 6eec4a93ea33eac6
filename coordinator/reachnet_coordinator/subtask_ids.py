"""Keeps the ids that a model gives its subtasks apart from those of the coordinator's own steps.

A step's result, its pocket and its idempotency key are all found by its id.
"""

from collections.abc import Sequence

from reachnet.contracts.plan import REPORT_KINDS
from reachnet_coordinator.planning import Item

_OWN = {"plan", "route", "probe", "channels", "goal", "compare", "attribute", *REPORT_KINDS[1:]}
_OF_DELIVERIES = ("deliver-", "deliver_")


def with_free_ids(outline: Sequence[Item]) -> list[Item]:
    return [
        item.model_copy(update={"id": _free(item.id), "needs": list(map(_free, item.needs))})
        for item in outline
    ]


def _free(name: str) -> str:
    return f"to-{name}" if name in _OWN or name.startswith(_OF_DELIVERIES) else name
