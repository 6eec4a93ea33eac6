"""A file of cases, as a person writes it."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, PositiveInt, model_validator

from reachnet.configfile import Section
from reachnet.contracts.base import JsonObject
from reachnet.contracts.report import Format

Level = Literal["node", "routing", "end_to_end"]
State = Literal["completed", "failed", "no_evidence", "input_required"]

AGENT_PREFIX = "agent:"

_PATH_KEYS = {"input", "steps", "must_not_call", "allow_other_steps"}
_KEYS_BY_LEVEL: dict[Level, set[str]] = {
    "node": {"node", "arguments", "results", "errors", "reject", "expect"},
    "routing": {*_PATH_KEYS, "expect"},
    "end_to_end": {*_PATH_KEYS, "results", "errors", "reject", "expect", "formats", "feedback"},
}


def _listed(stated: object) -> object:
    return [stated] if isinstance(stated, str) else stated


def _checked_text(text: str) -> str:
    if not text.strip():
        raise ValueError("this is blank. Fill it in, or leave it out")
    return text


def _checked_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"this is no regular expression: {error}") from error
    return pattern


Text = Annotated[str, AfterValidator(_checked_text)]
Texts = Annotated[list[Text], BeforeValidator(_listed)]
Patterns = Annotated[
    list[Annotated[Text, AfterValidator(_checked_pattern)]], BeforeValidator(_listed)
]


class ExpectedStep(Section):
    skill: Text
    arguments: JsonObject = {}
    """The call may have others as well."""
    must_execute_after: Texts = []

    @model_validator(mode="before")
    @classmethod
    def _from_name_alone(cls, stated: object) -> object:
        return {"skill": stated} if isinstance(stated, str) else stated


class Expectation(Section):
    state: State = "completed"
    contains: Texts = []
    not_contains: Texts = []
    matches: Patterns = []
    max_characters: PositiveInt | None = None
    fields: JsonObject = {}
    """Values in the JSON result, by dotted path."""
    cites: Texts = []
    files: Texts = []
    approvals: Texts | None = None
    """Exactly the nodes that waited for approval."""
    differs_from: Text | None = None
    """The fingerprint of an answer that was found wanting."""


class Turn(Section):
    input: str = ""
    node: str = ""
    arguments: JsonObject = {}
    formats: list[Format] = []
    results: dict[str, JsonValue] = {}
    errors: dict[str, Text] = {}
    reject: Texts = []
    """Nodes whose approval is refused. Every other is given."""
    steps: list[ExpectedStep] | None = None
    """None leaves the path open, where an empty list allows no skill."""
    allow_other_steps: bool = False
    must_not_call: Texts = []
    expect: Expectation = Expectation()
    feedback: Text | None = None
    """Given on the goal once it has been judged."""

    @property
    def stated_keys(self) -> set[str]:
        return self.model_fields_set & Turn.model_fields.keys()

    @property
    def named_nodes(self) -> set[str]:
        steps = (name for s in self.steps or [] for name in (s.skill, *s.must_execute_after))
        listed = (*self.must_not_call, *self.reject, *(self.expect.approvals or []))
        return {*steps, *listed, *self.results, *self.errors, self.node} - {""}

    @property
    def is_on_tools(self) -> bool:
        """Whether it says which tools are called, as opposed to which agents."""
        named = [*(step.skill for step in self.steps or []), *self.must_not_call]
        return self.steps == [] or any(not name.startswith(AGENT_PREFIX) for name in named)

    def check(self, level: Level) -> None:
        if foreign := self.stated_keys - _KEYS_BY_LEVEL[level]:
            raise ValueError(f"'{min(foreign)}' has no meaning at the level {level}")
        needed = "node" if level == "node" else "input"
        if not getattr(self, needed).strip():
            raise ValueError(f"give its '{needed}'")
        if both := self.results.keys() & self.errors.keys():
            raise ValueError(f"{min(both)} is in both 'results' and 'errors'")
        if both := {step.skill for step in self.steps or []} & set(self.must_not_call):
            raise ValueError(f"{min(both)} is in both 'steps' and 'must_not_call'")
        if level == "routing":
            self._check_route()

    def _check_route(self) -> None:
        if self.steps is None and not self.must_not_call:
            raise ValueError("give 'steps' (one skill, or [] for none) or 'must_not_call'")
        steps = self.steps or []
        if len(steps) > 1 or any(step.arguments or step.must_execute_after for step in steps):
            raise ValueError("a route is one skill, with no arguments. Use the level end_to_end")


class Case(Turn):
    name: Text | None = None
    level: Level | None = None
    docs: Texts | None = None
    tags: Texts = []
    known_failure: Text | None = None
    """Why it fails today. It still counts in every rate."""
    turns: list[Turn] = []

    @property
    def title(self) -> str:
        first = self.all_turns[0]
        return self.name or " ".join((first.input or first.node).split())

    @property
    def all_turns(self) -> list[Turn]:
        return self.turns or [self]


class CaseFile(Section):
    level: Level = "end_to_end"
    agent: Texts = []
    skills: Text | None = None
    docs: Texts = []
    tags: Texts = []
    cases: list[Case] = Field(min_length=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.agent and self.skills:
            raise ValueError("give either 'agent' or 'skills'")
        titles: set[str] = set()
        for number, case in enumerate(self.cases, 1):
            try:
                if case.title in titles:
                    raise ValueError("an earlier case is called that too. Give each a 'name'")
                self._check_case(case, case.level or self.level)
            except ValueError as error:
                raise ValueError(f"case {number} ({case.title[:60]}): {error}") from None
            titles.add(case.title)
        return self

    def _check_case(self, case: Case, level: Level) -> None:
        if case.turns and case.stated_keys:
            raise ValueError(f"it has turns, so '{min(case.stated_keys)}' belongs in one of them")
        if level == "end_to_end" and self.skills:
            raise ValueError("a goal needs an 'agent', since 'skills' alone make no worker")
        if level != "end_to_end" and not (self.skills or len(self.agent) == 1):
            raise ValueError(f"the level {level} needs one 'agent' or 'skills', above the cases")
        if level != "end_to_end" and case.docs:
            raise ValueError(f"'docs' has no meaning at the level {level}")
        for turn in case.all_turns:
            turn.check(level)
