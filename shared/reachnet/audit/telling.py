"""What an audit record says, in a line."""

from pydantic import JsonValue

from reachnet.audit.record import Record
from reachnet.contracts.base import canonical_json

_WIDTH = 100


def gist_of(record: Record) -> str:
    node, extras = record.node, record.extras
    arguments, result = _brief(record.arguments), _brief(record.result)
    match record.event, record.result:
        case "goal", _:
            return _brief(record.request)
        case "route", _:
            return f"{node or 'nothing fits'}, by {extras.get('by')} ({extras.get('confidence')})"
        case "plan", {"subtasks": list(subtasks)}:
            steps = (each for each in subtasks if isinstance(each, dict))
            return ", ".join(f"{each.get('id')} ({each.get('agent')})" for each in steps)
        case "dispatch", _:
            return f"{record.call} to {str(node).removeprefix('agent:')}"
        case "effect", _:
            return f"{node} is about to run with {arguments}"
        case "approval" | "decision", _:
            who = f" by {record.user}" if record.event == "decision" and record.user else ""
            return f"{result}{who}: {node} {arguments}"
        case "ruling", _:
            return f"{extras.get('decision')} by {extras.get('standard')}. {extras.get('reason')}"
        case "outcome", {"state": state}:
            return f"{state}. {_brief(extras.get('reason') or '')}"
        case "call", _:
            return _call(record)
    return _other(record)


def _other(record: Record) -> str:
    match record.event, record.result, record.arguments:
        case "restored", "in_doubt", {"created": created}:
            return f"to the backup of {created}. Any effect since then is in doubt."
    return _brief(record.extras if record.result is None else record.result)


def _call(record: Record) -> str:
    node, result = str(record.node), "" if record.result is None else _brief(record.result)
    if node.startswith("agent:"):
        said = f"{record.failure} {result}" if record.failure else "answered"
        return f"{record.call} from {node.removeprefix('agent:')}: {said}"
    how = record.failure or ("cached" if record.extras.get("cached") else "")
    return f"{node} {_brief(record.arguments)} -> {how} {result}"


def _brief(value: JsonValue) -> str:
    text = value if isinstance(value, str) else canonical_json(value)
    return text if len(text) <= _WIDTH else f"{text[: _WIDTH - 1]}…"
