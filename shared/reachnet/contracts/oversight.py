"""What `reach audit` asks of a coordinator on another machine."""

from pydantic import Field

from reachnet.contracts.base import Contract
from reachnet.contracts.standards import Amendments

MAX_RECORDS = 100_000
MAX_DAYS = 36_500


class LatestRequest(Contract):
    limit: int = Field(50, ge=1, le=MAX_RECORDS)


class ReplayRequest(Contract):
    standards: Amendments | None = None


class PruneRequest(Contract):
    keep_days: int = Field(ge=0, le=MAX_DAYS)
