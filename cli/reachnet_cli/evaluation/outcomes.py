"""What came of each case, and of a whole run. This is the saved result."""

from typing import Literal

from pydantic import computed_field

from reachnet.contracts.base import Contract, JsonObject
from reachnet_cli.evaluation.cases import Level


class Fault(Contract):
    kind: Literal["path", "answer", "case", "error"]
    """`case`: it names something that does not exist. `error`: it could not be run."""
    message: str


class CallMade(Contract):
    skill: str
    arguments: JsonObject = {}
    error: str | None = None


class TurnOutcome(Contract):
    input: str
    state: str
    answer: str = ""
    calls: list[CallMade] = []
    faults: list[Fault] = []


class CaseOutcome(Contract):
    suite: str
    name: str
    level: Level
    tags: list[str] = []
    on_tools: bool = False
    """Whether it counts in the rate of wrong calls."""
    known_failure: str | None = None
    seconds: float = 0.0
    tokens: int = 0
    turns: list[TurnOutcome]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def id(self) -> str:
        return f"{self.suite}: {self.name}"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        return not self.faults

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reasons(self) -> list[str]:
        return [
            (f"Turn {number}: " if len(self.turns) > 1 else "") + fault.message
            for number, turn in enumerate(self.turns, 1)
            for fault in turn.faults
        ]

    @property
    def faults(self) -> list[Fault]:
        return [fault for turn in self.turns for fault in turn.faults]

    @property
    def is_excused(self) -> bool:
        """A known failure excuses the product's faults, and not a case that could not be judged."""
        kinds = {fault.kind for fault in self.faults}
        return bool(self.known_failure and kinds) and kinds <= {"path", "answer"}


class Summary(Contract):
    cases: int
    passed: int
    failed: int
    known_failures: int
    """Those of `failed` that were expected to."""
    tool_cases: int
    wrong_calls: int
    wrong_call_rate: float


class Evaluation(Contract):
    configuration: str
    max_wrong_calls: float
    cases: list[CaseOutcome]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> Summary:
        on_tools = [case for case in self.cases if case.on_tools]
        wrong = sum(any(f.kind in ("path", "error") for f in case.faults) for case in on_tools)
        passed = sum(case.passed for case in self.cases)
        return Summary(
            cases=len(self.cases),
            passed=passed,
            failed=len(self.cases) - passed,
            known_failures=sum(case.is_excused for case in self.cases),
            tool_cases=len(on_tools),
            wrong_calls=wrong,
            wrong_call_rate=wrong / len(on_tools) if on_tools else 0.0,
        )

    @property
    def has_too_many_wrong_calls(self) -> bool:
        return self.summary.wrong_call_rate > self.max_wrong_calls

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        summary = self.summary
        return summary.failed == summary.known_failures and not self.has_too_many_wrong_calls
