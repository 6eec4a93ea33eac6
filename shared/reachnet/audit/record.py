"""One record of the audit log, as readers get it."""

from datetime import datetime

from pydantic import ConfigDict, JsonValue

from reachnet.contracts.base import Contract, JsonObject


class Record(Contract):
    """Fields that only some events have, such as a ruling's `standard`, are kept as extras."""

    model_config = ConfigDict(extra="allow")

    time: datetime
    agent: str
    event: str
    goal: str
    trace: str = ""
    task: str | None = None
    user: str | None = None
    """On whose behalf. For a decision, who decided."""
    caller: str | None = None
    """Who gave this agent its task: the user, or the coordinator."""
    call: str | None = None
    node: str | None = None
    arguments: JsonValue = {}
    result: JsonValue = None
    failure: str | None = None
    seconds: float = 0.0
    tokens: int = 0
    usd: float = 0.0
    sandbox: JsonValue = None
    request: str | None = None
    plan: JsonValue = None
    position: int = 0
    hash: str = ""

    @property
    def extras(self) -> JsonObject:
        return self.model_extra or {}
