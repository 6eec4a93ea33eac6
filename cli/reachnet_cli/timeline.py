"""Audit records as a timeline for people to read."""

from collections.abc import Iterator, Sequence

from reachnet.audit.record import Record
from reachnet.audit.telling import gist_of


def timeline(records: Sequence[Record]) -> Iterator[str]:
    width = max(len(record.agent) for record in records)
    day = None
    for record in records:
        moment = record.time.astimezone()
        if moment.date() != day:
            day = moment.date()
            yield f"{moment:%Y-%m-%d %Z}"
        clock = f"{moment:%H:%M:%S}.{moment.microsecond // 1000:03}"
        words = " ".join(f"{gist_of(record)}{_cost(record)}".split())
        yield f"{clock}  {record.agent:<{width}}  {record.event:<8}  {words}"


def heading(records: Sequence[Record]) -> str:
    first = records[0]
    user = next((each.user for each in records if each.user), "nobody")
    lines = [f"Goal     {first.goal}", f"User     {user}", f"Trace    {first.trace}"]
    asked = [f"Request  {' '.join(first.request.split())}"] if first.request else []
    return "\n".join([*lines, *asked, ""])


def _cost(record: Record) -> str:
    parts = [f"{record.seconds:.2f} s"] if record.seconds >= 0.005 else []
    if record.tokens:
        parts += [f"{record.tokens:,} tokens", f"${record.usd:.4f}"]
    return f" [{', '.join(parts)}]" if parts else ""
