"""The table [retention] of `reach.toml`."""

from typing import Annotated

from pydantic import Field

from reachnet.configfile import Section

MAX_DAYS = 36_500

Days = Annotated[float, Field(ge=0, le=MAX_DAYS, strict=True)]


class RetentionSettings(Section):
    goal_days: Days | None = None
    """For ended goals and direct calls, with their reports. Unset, they are kept for ever."""
    working_days: Days = 30
    """For the subtasks and pockets behind them."""
    source_days: Days = 30
    """For stored sources and attachments that nothing refers to."""
    cache_days: Days = 90
    """For an index that is not searched."""
    audit_days: Days | None = None
    automatic: bool = True
    every_hours: float = Field(12, gt=0, le=24 * 365)
