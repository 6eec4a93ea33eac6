"""What a browser is told to do: a skill's steps, and the operator's way of signing in."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from reachnet.configfile import Section
from reachnet.skills.placeholders import PLACEHOLDER, names_in

Verb = Literal[
    "open", "click", "fill", "select", "check", "uncheck", "press", "wait_for", "read", "table"
]
Stated = Annotated[str, Field(min_length=1)]

MAX_STEPS = 100
OWN_FIELDS = ("url", "login", "submitted", "dialogs", "vision", "blocked")
"""Of a result, beside what the steps read."""

_LOOKING = {"frame", "wait", "optional"}
_ACTING = _LOOKING | {"submit", "confirm", "describe", "vision"}
_ALLOWED: dict[Verb, set[str]] = {
    "open": {"submit", "wait"},
    **dict.fromkeys(("wait_for", "read", "table"), _LOOKING),
}
_NEEDED = {"fill": "text", "select": "option", "press": "key", "read": "as", "table": "as"}
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_XPATH = re.compile(r"(?:^|>>)\s*(?:xpath\s*=|\(*//|\.\.)")


class Step(Section):
    open: Stated | None = None
    click: Stated | None = None
    fill: Stated | None = None
    select: Stated | None = None
    check: Stated | None = None
    uncheck: Stated | None = None
    press: Stated | None = None
    wait_for: Stated | None = None
    read: Stated | None = None
    table: Stated | None = None

    text: str = ""
    option: str = ""
    key: str = ""
    name: str = Field("", alias="as")

    frame: str = ""
    """A frame's name, or a part of its address. Without it, every frame is searched."""
    wait: float = Field(5, gt=0, le=600)
    optional: bool = False
    submit: bool = False
    """It may send requests other than GET, and so makes its skill dangerous."""
    confirm: str = ""
    """Words of the one dialog that it accepts."""
    describe: str = ""
    """What a vision model is to look for."""
    vision: bool = True

    @model_validator(mode="after")
    def _is_one_action(self) -> Self:
        if sum(bool(getattr(self, verb)) for verb in get_args(Verb)) != 1:
            raise ValueError(f"a step has exactly one of {', '.join(get_args(Verb))}")
        verb, needed = self.verb, _NEEDED.get(self.verb)
        stated = {"as" if key == "name" else key for key in self.model_fields_set}
        if needed and needed not in stated:
            raise ValueError(f"'{verb}' needs '{needed}'")
        if foreign := stated - {verb, needed} - _ALLOWED.get(verb, _ACTING):
            raise ValueError(f"'{min(foreign)}' has no meaning for '{verb}'")
        if self.confirm and not self.submit:
            raise ValueError("'confirm' needs 'submit': true, so that a person approves it")
        if self.name in OWN_FIELDS:
            raise ValueError(f"every result may have a field {self.name!r}. Choose another name")
        return self

    @model_validator(mode="after")
    def _keeps_values_as_text(self) -> Self:
        if names_in([self.target, self.option, self.describe, self.confirm], secret=True):
            raise ValueError("a secret can only be the 'text' of a 'fill'")
        if self.open or not PLACEHOLDER.search(self.target):
            return self
        bare = _QUOTED.sub('""', self.target)
        if PLACEHOLDER.search(bare) or _XPATH.search(bare):
            raise ValueError(
                'in a selector, put an argument in double quotes, as in tr:has-text("{id}"). '
                "XPath takes none"
            )
        return self

    @property
    def verb(self) -> Verb:
        verbs: tuple[Verb, ...] = get_args(Verb)
        return next(verb for verb in verbs if getattr(self, verb))

    @property
    def target(self) -> str:
        """Its selector or, for `open`, its address."""
        return str(getattr(self, self.verb))

    @property
    def acts(self) -> bool:
        """On an element, as a person would."""
        return self.verb not in _ALLOWED


Steps = Annotated[list[Step], Field(min_length=1, max_length=MAX_STEPS)]


def placeholders_of(steps: Iterable[Step], secret: bool) -> set[str]:
    texts = ((step.target, step.text, step.option, step.describe, step.confirm) for step in steps)
    return names_in((text for each in texts for text in each), secret)


def check_skill_steps(steps: list[Step]) -> None:
    names = [step.name for step in steps if step.name]
    if not steps[0].open:
        raise ValueError("the first step must be 'open'")
    if placeholders_of(steps, secret=True):
        raise ValueError("only a scope's login, in agent.toml, may type a secret")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"two steps read as {repeated[0]!r}. Rename one")


class Login(Section):
    steps: Steps
    signed_out: Stated = "input[type=password]"
    """Matches on the sign-in page, and on no other."""
    shared: bool = False
    """Every user acts as the one account, in one session."""
    accounts: dict[str, dict[str, str]] = {}
    """By user: for each secret in the steps, the variable that holds that user's own."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not self.steps[0].open or any(step.name for step in self.steps):
            raise ValueError("a login's steps start with 'open', and read nothing")
        if arguments := placeholders_of(self.steps, secret=False):
            raise ValueError(f"a login takes no arguments. Write ${{{min(arguments)}}}")
        if self.shared and self.accounts:
            raise ValueError("give either 'shared' or 'accounts'")
        for user, variables in self.accounts.items():
            if variables.keys() != self.secrets:
                raise ValueError(f"accounts.{user} must map {', '.join(sorted(self.secrets))}")
        return self

    @property
    def secrets(self) -> set[str]:
        return placeholders_of(self.steps, secret=True)

    @property
    def variables(self) -> set[str]:
        return self.secrets.union(*(each.values() for each in self.accounts.values()))
