"""What an agent's author writes. The serving core does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn

from a2a.types import AgentCard, Message, Task

from reachnet.a2a.cards import DataParts
from reachnet.a2a.content import Content
from reachnet.contracts.asking import Answers, Question, Waiting
from reachnet.errors import InputRequired
from reachnet.identity.caller import Caller
from reachnet.nodes.context import CallContext
from reachnet.runtime import Runtime

if TYPE_CHECKING:
    from starlette.routing import BaseRoute


@dataclass(frozen=True)
class Assignment:
    """One run of one task."""

    content: Content
    """The task's first message. Later ones are answers, and are in `context`."""
    context: CallContext
    progress: Callable[[Content], None]
    """Tells those who follow the task what is happening."""
    conversation: str = ""
    """The task's A2A context id, which its follow-ups share."""

    def require_authorization(self, how: str) -> NoReturn:
        """Pause as `auth-required`, saying `how` to give it. Any reply runs the handler again.

        A reply proves nothing, so call this whenever the credential is still missing.
        """
        # A new key each time, so that whoever relays the request does not take it as answered.
        key = f"authorization {len(self.context.answers)}"
        raise InputRequired(Waiting(questions=[Question(key=key, text=how, auth=True)]))


@dataclass(frozen=True)
class Failed:
    """A task that failed but has something to show, such as the steps that did run."""

    reason: str
    content: Content
    refused: bool = False
    """The request was at fault, so the task is rejected."""
    canceled: bool = False
    """Another agent cancelled the work, so the task is cancelled."""


class Agent(ABC):
    card: AgentCard
    """Without addresses, security and schemas, which are added when it is served."""
    accepts: DataParts = None
    returns: DataParts = None
    """The data parts whose schemas the card advertises: one model, or a tuple of several."""
    fetches_links = False
    """Whether it reads a file that is attached by URL. If not, such a message is refused."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime

    @abstractmethod
    async def handle(self, assignment: Assignment) -> Content | Failed:
        """Do the task.

        It runs again from the top after a restart and after each answer, so effects go through
        planned calls of nodes, whose pocketed results are returned in place of a second run.
        `UsageError` rejects the task, another `ReachError` fails it, `InputRequired` pauses it.
        """

    async def reply(self, message: Message, caller: Caller) -> Content | None:
        """The reply to a message that needs no task, such as a greeting. Nothing is stored."""
        return None

    async def refresh_card(self) -> None:  # noqa: B027
        """Runs before `card` is served, for an agent whose card another replica can change."""

    def routes(self) -> Sequence["BaseRoute"]:
        """Further HTTP routes. They are served behind the same authentication."""
        return ()

    async def start(self) -> None:  # noqa: B027
        """Runs before the first task."""

    async def stop(self) -> None:  # noqa: B027
        """Runs after the last task."""

    async def salvage(
        self, task: Task, caller: Caller, answers: Answers, progress: Content | None
    ) -> Content | None:
        """The result that a task keeps when its caller cancels it. It must have no effects."""
        return None

    async def cancel(self, task: str, user: str) -> None:  # noqa: B027
        """Runs when a caller has cancelled a task, to end what its handler left elsewhere.

        It may run more than once, and at any replica. `NodeError` has it run again shortly.
        """


@dataclass(frozen=True)
class Service:
    """An agent that is ready to be started in a process of its own."""

    name: str
    create: Callable[[Runtime], Agent]
