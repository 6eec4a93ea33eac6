"""The `[channels.NAME]` tables of `reach.toml`, and of a worker's `agent.toml`."""

import re
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from reachnet.configfile import Section
from reachnet.contracts.delivery import ChannelKind
from reachnet.identity.caller import EVERYONE, OPERATOR
from reachnet.skills.scopes import SecretName

_ADDRESS = r"[A-Za-z0-9.!#$%&'*+/=?^_`{|}~-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*"
_MAILBOX = re.compile(rf'(?:"?([^<>"\x00-\x1f]*?)"? *<({_ADDRESS})>|({_ADDRESS}))')
_MAIL_OPTIONS = "port security ca_file username password_variable to_by_user"

# For each kind, the keys that it needs and those that it may have.
_KEYS: dict[ChannelKind, tuple[str, str]] = {
    "email": ("host sender to", _MAIL_OPTIONS),
    "webhook": ("url_variable secret_variable", ""),
    "slack": ("url_variable", "max_messages"),
    "dingtalk": ("url_variable", "secret_variable keyword max_messages"),
    "wecom": ("url_variable", "max_messages"),
    "git": ("repository", "branch folder author"),
}
_FOR_ALL = {"kind", "users", "timeout_seconds"}


def mailbox_of(text: str) -> tuple[str, str]:
    """The name and the address in `Name <a@b>` or `a@b`."""
    if not (match := _MAILBOX.fullmatch(text.strip())):
        raise ValueError("write one address, like team@example.com or Team <team@example.com>")
    return match[1] or "", match[2] or match[3]


def _checked_mailbox(text: str) -> str:
    mailbox_of(text)
    return text.strip()


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]{0,31}", name):
        raise ValueError("a channel's name has up to 32 letters, digits, '-' and '_'")
    return name


def _checked_folder(folder: str) -> str:
    path = PurePosixPath(folder)
    if path.is_absolute() or {"..", ".git"} & {part.lower() for part in path.parts}:
        raise ValueError("give a folder inside the repository, and not in .git")
    if re.search(r"[{}\\\x00-\x1f]", folder.replace("{subject}", "")):
        raise ValueError("write it with '/', and with no placeholder but {subject}")
    return folder


ChannelName = Annotated[str, AfterValidator(_checked_name)]
Mailbox = Annotated[str, AfterValidator(_checked_mailbox)]
Mailboxes = Annotated[
    list[Mailbox], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


class Channel(Section):
    kind: ChannelKind
    users: list[str] = []
    """Who may use it, besides the operator."""
    timeout_seconds: float = Field(30, gt=0, le=120)

    url_variable: SecretName = ""
    secret_variable: SecretName | None = None
    keyword: str = Field("", max_length=100)
    max_messages: int = Field(10, ge=1, le=20)

    host: str = Field("", pattern=r"^[\w.:-]*$")
    port: int | None = Field(None, ge=1, le=65535)
    security: Literal["starttls", "tls", "none"] | None = None
    ca_file: Path | None = None
    username: str = ""
    password_variable: SecretName | None = None
    sender: Mailbox = ""
    to: Mailboxes = []
    to_by_user: dict[str, Mailboxes] = {}

    repository: str = ""
    branch: str = ""
    folder: Annotated[str, AfterValidator(_checked_folder)] = "reports/{subject}"
    author: Mailbox = "Agent-Reach <reach@localhost>"

    def serves(self, user: str) -> bool:
        return user in (OPERATOR, *self.users) or EVERYONE in self.users

    @property
    def variables(self) -> list[str]:
        names = (self.url_variable, self.secret_variable, self.password_variable)
        return [name for name in names if name]

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        needed, optional = (keys.split() for keys in _KEYS[self.kind])
        if foreign := sorted(self.model_fields_set - {*needed, *optional, *_FOR_ALL}):
            keys = ", ".join(needed + optional)
            raise ValueError(f"the kind {self.kind} takes no {foreign[0]}. Its keys are {keys}")
        if missing := [key for key in needed if not getattr(self, key)]:
            raise ValueError(f"the kind {self.kind} needs {', '.join(missing)}")
        if bool(self.username) != bool(self.password_variable):
            raise ValueError("give both username and password_variable, or neither")
        is_local = self.host in ("localhost", "127.0.0.1", "::1")
        if self.username and self.security == "none" and not is_local:
            raise ValueError("a password is not sent in the clear. Set security to starttls or tls")
        return self


class GrantedChannel(Section):
    """Makes one of `reach.toml`'s channels a node of a worker."""

    description: str = ""
    examples: list[str] = []
    triggers: list[str] = []
    visibility: Literal["public", "internal"] = "public"
