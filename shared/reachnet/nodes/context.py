"""On whose behalf, and within what budget, nodes are called."""

import time
from dataclasses import dataclass, field

from pydantic import JsonValue

from reachnet.contracts.asking import Answers, Question, Waiting
from reachnet.contracts.base import JsonObject
from reachnet.contracts.budget import Budget, Usage
from reachnet.errors import BudgetError, InputRequired
from reachnet.home import COORDINATOR
from reachnet.identity.caller import Caller
from reachnet.text.language import Language
from reachnet.text.phrasebook import Phrasebook

_PHRASES = Phrasebook("reachnet.nodes")


class Meter:
    """Counts one run's spending against its budget. Waiting for a person costs no time."""

    def __init__(self, budget: Budget) -> None:
        self.spent = Usage()
        self._budget = budget
        self._started = time.monotonic()

    @property
    def left(self) -> Budget:
        return self._budget.after(self.spent, time.monotonic() - self._started)

    @property
    def seconds_left(self) -> float:
        return self._budget.seconds - (time.monotonic() - self._started)

    def charge(self, usage: Usage) -> None:
        self.spent += usage

    def check(self) -> None:
        budget, spent = self._budget, self.spent
        for name, key, is_spent in (
            ("token", "tokens", spent.tokens >= budget.tokens),
            ("money", "usd", spent.usd >= budget.usd),
            ("time", "seconds", self.seconds_left <= 0),
        ):
            if is_spent:
                raise BudgetError(
                    f"The {name} budget ran out. Narrow the goal, "
                    f"or raise limits.goal_{key} in reach.toml."
                )


@dataclass(frozen=True)
class CallContext:
    task: str
    caller: Caller
    meter: Meter
    answers: Answers = field(default_factory=Answers)
    language: Language = "en"
    """In which the caller is told of approvals and failures."""
    withheld: dict[str, str] = field(default_factory=dict)
    """Texts that are not to be recorded, each with what stands in its place."""

    def withhold(self, text: str, memory: str) -> None:
        """From now on, records name this memory by its id wherever its text occurs."""
        if text.strip():
            self.withheld[text] = f"[memory {memory}]"

    @property
    def goal(self) -> str:
        return self.caller.grant.goal if self.caller.grant else self.task

    @property
    def parties(self) -> JsonObject:
        """For audit records. `caller` gave this agent its task, on behalf of `user`."""
        user = self.caller.user
        caller = user if self.goal == self.task else COORDINATOR
        return {"task": self.task, "user": user, "caller": caller}

    def say(self, key: str, /, **fields: object) -> str:
        return _PHRASES.say(self.language, key, **fields)

    def ask(self, key: str, question: str) -> str:
        """The caller's answer. Until there is one, the task pauses here."""
        if key not in self.answers.texts:
            raise InputRequired(Waiting(questions=[Question(key=key, text=question)]))
        return self.answers.texts[key]


@dataclass
class Call:
    """One call of one node."""

    id: str
    context: CallContext
    usage: Usage = field(default_factory=Usage)
    disclosed: JsonObject = field(default_factory=dict)

    def disclose(self, **facts: JsonValue) -> None:
        """What the audit log holds in place of a private node's result, such as ids."""
        self.disclosed.update(facts)

    def charge(self, usage: Usage) -> None:
        self.usage += usage
        self.context.meter.charge(usage)
