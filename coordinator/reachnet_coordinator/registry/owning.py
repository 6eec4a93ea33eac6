"""What a caller without the scope admin may see of the registry, and change in it."""

from reachnet.a2a.serving.guarded import Forbidden
from reachnet.contracts.operating import AgentEntry, Registration
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller
from reachnet_coordinator.registry.known import KnownAgent

# Lists of what is allowed, so that a field which is added later is the operator's.
_MAY_STATE = {"url", "card", "name"}
_MAY_READ = {"name", "url", "description", "skills", "healthy", "local", "way", "signed_by"}
# Not its last error, which may speak of another user's goal.
_RECORD = {"calls", "success_rate", "median_seconds"}


def permitted(caller: Caller, registration: Registration) -> Registration:
    if caller.may("admin"):
        return registration
    stated = registration.model_dump(exclude_defaults=True)
    # The operator's command reads `file` at each refresh, so no other caller may choose it.
    stated.pop("file", None)
    if refused := sorted(stated.keys() - _MAY_STATE):
        raise Forbidden(f"Only a token with the scope admin may set {', '.join(refused)}.")
    return Registration.model_validate(stated)


def may_change(caller: Caller, agent: KnownAgent) -> bool:
    return caller.may("admin") or bool(agent.enrolment and agent.enrolment.owner == caller.user)


def may_see(caller: Caller, agent: KnownAgent) -> bool:
    """Whoever submits goals may choose among the agents."""
    return caller.may("submit") or may_change(caller, agent)


def shown_to(caller: Caller, agent: KnownAgent, entry: AgentEntry) -> AgentEntry:
    """Without the names of secrets and the paths of files, which a problem's text can hold too."""
    if caller.may("admin"):
        return entry
    own = {"held"} if may_change(caller, agent) else set()
    fields = _MAY_READ | own | _RECORD
    problem = "" if entry.healthy else f"{entry.name} cannot be called now. The operator sees why."
    withheld = sorted(AgentEntry.model_fields.keys() - fields - {"problem", "withheld"})
    return AgentEntry(problem=problem, withheld=withheld, **entry.model_dump(include=fields))


def unknown(name: str) -> UsageError:
    return UsageError(f"No agent is named {name!r}. `reach agents list` shows those there are.")
