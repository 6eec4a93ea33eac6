"""Puts agents that could do the same work in order, by how they have been doing."""

from collections.abc import Mapping, Sequence

from reachnet.routing.decision import FAILING_BELOW
from reachnet_coordinator.registry.records import Form

_RELIABLE_FROM = 0.9
_SLOW_FACTOR = 2.0
_SLOW_SECONDS = 1.0


def ranked(names: Sequence[str], forms: Mapping[str, Form]) -> list[str]:
    """Only a clear difference changes the order given, so that noise moves no work."""
    sound = [forms[name] for name in names if not is_ailing(forms[name])]
    timed = [form.median_seconds for form in sound if form.median_seconds is not None]
    fastest = min(timed, default=0.0)
    slow_from = max(fastest * _SLOW_FACTOR, fastest + _SLOW_SECONDS)

    def standing(name: str) -> tuple[bool, ...]:
        form = forms[name]
        return (
            form.success_rate < FAILING_BELOW,
            form.just_failed,
            form.success_rate < _RELIABLE_FROM,
            (form.median_seconds or 0.0) > slow_from,
        )

    return sorted(names, key=standing)


def is_ailing(form: Form) -> bool:
    return form.success_rate < FAILING_BELOW or form.just_failed
