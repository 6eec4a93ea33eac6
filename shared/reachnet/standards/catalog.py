"""The default standards, and the set that a goal's amendments make of them."""

import difflib
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from reachnet.configfile import load_config
from reachnet.contracts.standards import Amendments, Ground, Rule, Standard
from reachnet.contracts.verdict import DEFAULT_STANDARDS
from reachnet.errors import ConfigurationError, UsageError

_KEYS: dict[str, tuple[str, ...]] = dict.fromkeys(DEFAULT_STANDARDS, ()) | {
    "conflicts_respected": (),
    "no_secrets": (),
    "conclusions_confident": ("min_confidence", "min_paraphrase_confidence"),
    "trusted_sources": ("min_trust", "sources"),
    "goal_covered": ("terms",),
    "reviewers_approve": (),
    "language": ("language",),
    "length": ("max_sentences", "max_words", "min_words", "keep_first"),
    "required_sections": ("sections",),
    "forbidden_terms": ("terms",),
    "independent_sources": ("min_sources",),
    "fresh_sources": ("max_age_days", "since", "allow_undated"),
    "skill": ("skill",),
}
"""Each check, with the keys that it reads."""
_SWITCHES = {"keep_first", "allow_undated"}


def load_amendments(path: Path) -> Amendments:
    try:
        amendments = load_config(path, Amendments)
    except ConfigurationError as error:
        form = "Each standard is a table [standards.ID], in TOML, or in JSON in a .json file."
        raise ConfigurationError(f"{error}\n{form}") from error
    try:
        standards_of(amendments)
    except UsageError as error:
        raise ConfigurationError(f"{path}: {error}") from error
    return amendments


def standards_of(amendments: Amendments) -> list[Standard]:
    """Those in force, in the order in which they are checked. Raises `UsageError`."""
    kept = DEFAULT_STANDARDS if amendments.replace else _defaults().standards
    standards = {name: _default_standard(name) for name in kept}
    for name, rule in amendments.standards.items():
        standards[name] = _amended(name, rule)
    return [each for each in standards.values() if each.severity != "off"]


def standards_named(asked: Sequence[str | Standard]) -> list[Standard]:
    """Those of a request to QA, with the ones that always apply. None means the default set."""
    rules = {}
    for each in asked:
        if isinstance(each, str):
            _require_check(each, each)
            default = _defaults().standards.get(each, Rule())
            rules[each] = default if default.severity != "off" else Rule()
        else:
            rules[each.id] = Rule(**each.model_dump(exclude={"id"}))
    return standards_of(Amendments(replace=bool(asked)).model_copy(update={"standards": rules}))


def precedence_of(amendments: Amendments) -> list[Ground]:
    stated = amendments.precedence
    return list(dict.fromkeys((_defaults().precedence or []) if stated is None else stated))


def using(check: str, standards: Iterable[Standard]) -> list[Standard]:
    return [each for each in standards if each.check == check]


def _amended(name: str, rule: Rule) -> Standard:
    check = rule.check or (name if name in _KEYS or not rule.skill else "skill")
    _require_check(name, check)
    if name in _KEYS and check != name:
        raise UsageError(f"standards.{name} is built in. Give the {check} check another id.")
    if check in DEFAULT_STANDARDS and rule.severity != "error":
        raise UsageError(
            f"standards.{name} cannot be switched off or made a warning, "
            "since it traces each sentence to its source. Remove it from the file."
        )
    keys = _KEYS[check]
    stated = rule.model_dump(exclude_defaults=True, exclude={"check", "severity"})
    if strange := [key for key in stated if key not in keys]:
        takes = f"It takes {', '.join(keys)}" if keys else "It takes only severity"
        raise UsageError(f"standards.{name}.{strange[0]} is no key of the {check} check. {takes}.")
    default = _defaults().standards.get(check, Rule(severity="off"))
    if rule.severity != "off" and default.severity == "off" and not stated.keys() - _SWITCHES:
        needed = " or ".join(key for key in keys if key not in _SWITCHES)
        raise UsageError(f"standards.{name} has nothing to check. Set {needed}.")
    if rule.min_words and rule.max_words and rule.min_words > rule.max_words:
        raise UsageError(f"standards.{name} has min_words above max_words.")
    changes = stated | {"check": check, "severity": rule.severity}
    return _standard(name, default.model_copy(update=changes))


def _standard(name: str, rule: Rule) -> Standard:
    return Standard(**rule.model_dump() | {"id": name, "check": rule.check or name})


def _require_check(name: str, check: str) -> None:
    if check in _KEYS:
        return
    [nearest] = difflib.get_close_matches(check, _KEYS, 1, 0)
    if check != name:
        raise UsageError(f"standards.{name} has no check {check[:80]!r}. Did you mean {nearest!r}?")
    raise UsageError(
        f"There is no standard named {name[:80]!r}. Did you mean {nearest!r}? "
        f"A standard of your own needs `check`, one of: {', '.join(_KEYS)}."
    )


@cache
def _default_standard(name: str) -> Standard:
    return _standard(name, _defaults().standards[name])


@cache
def _defaults() -> Amendments:
    text = files(__package__).joinpath("defaults.toml").read_text("utf-8")
    return Amendments.model_validate(tomllib.loads(text))
