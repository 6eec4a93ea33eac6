"""What the rules alone make of a goal, before any model or memory has a say."""

from typing import Self

from reachnet.contracts.base import Contract, JsonObject
from reachnet.contracts.standards import Ground, Standard
from reachnet.standards.catalog import precedence_of
from reachnet_coordinator.criteria import hold_to_standards
from reachnet_coordinator.intent import asks_how, read_intent
from reachnet_coordinator.journal import Goal


class Reading(Contract):
    intent: JsonObject
    standards: dict[str, Standard]
    precedence: list[Ground]

    @classmethod
    def of(cls, goal: Goal) -> Self:
        intent = read_intent(goal.text)
        form = intent.constraints.model_dump(mode="json", exclude_defaults=True)
        _, standards = hold_to_standards(intent, goal.standards)
        return cls(
            intent={**form, "entities": list(intent.entities), "asks_how": asks_how(goal.text)},
            standards={each.id: each for each in standards},
            precedence=precedence_of(goal.standards),
        )
