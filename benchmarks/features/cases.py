"""Reads `cases.toml`, in which each feature says how each of its interfaces is called."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Case:
    feature: str
    interface: str
    call: Any
    input: str
    expect: str
    """What the reply must hold, so that no failure is timed."""
    approve: bool = False
    """Whether it waits for an approval, which is given within its time."""

    @property
    def name(self) -> str:
        return f"{self.feature}:{self.interface}"


def read_cases() -> list[Case]:
    cases = []
    features = tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))
    for feature, calls in features.items():
        shared = {key: calls.pop(key) for key in ("input", "expect", "approve") if key in calls}
        cases += [Case(feature, interface, call, **shared) for interface, call in calls.items()]
    return cases


def chosen(cases: Sequence[Case], words: Sequence[str]) -> list[Case]:
    return [case for case in cases if not words or any(word in case.name for word in words)]


def filled(template: Any, values: Values) -> Any:
    """A text that is only `{name}` becomes that value, whatever its type."""
    match template:
        case dict():
            return {key: filled(each, values) for key, each in template.items()}
        case list():
            return [filled(each, values) for each in template]
        case str() if template.startswith("{") and template[1:-1] in values:
            return values[template[1:-1]]
        case str():
            return template.format_map(values)
    return template
