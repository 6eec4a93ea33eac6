"""Carries out steps in a browser, and keeps what came of them."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from playwright.async_api import Error, Frame, Locator
from pydantic import JsonValue

from reachnet.browser.acting import act
from reachnet.browser.filling import Move, allows
from reachnet.browser.gate import Sent, shown
from reachnet.browser.reading import table_of, text_of
from reachnet.browser.steps import Step
from reachnet.browser.stopping import Stopped
from reachnet.browser.vision import Sighting
from reachnet.browser.windows import Windows
from reachnet.contracts.base import JsonObject
from reachnet.outbound import OutboundPolicy

Action = Callable[[], Awaitable[None]]
Seeing = Callable[[Step], Awaitable[Sighting]]

_POLL_SECONDS = 0.1


class Visit:
    def __init__(
        self, windows: Windows, see: Seeing | None = None, signed_out: str | None = None
    ) -> None:
        self.windows = windows
        self.values: JsonObject = {}
        self.sightings: list[JsonValue] = []
        self.submitted: list[Sent] = []
        self.may_have_submitted = False
        self.number = 1
        """Of the step that is under way."""
        self._see = see
        self._signed_out = signed_out
        self._login_hosts: OutboundPolicy | None = None
        """Set while signing in."""

    async def run(self, moves: Sequence[Move]) -> None:
        self.values = {}
        self.windows.gate.watch(False)
        for move in moves:
            self.number = move.number
            await (self._look(move.step) if _only_looks(move.step) else self._do(move))

    async def sign_in(self, moves: Sequence[Move], hosts: OutboundPolicy) -> None:
        """Raises `SignedOut` if the site still asks for a login afterwards."""
        # The operator wrote these steps, so they may submit. No earlier page may use that.
        await self.windows.start_afresh()
        self._login_hosts, dialogs = hosts, self.windows.dialogs_seen
        try:
            await self.run(moves)
        finally:
            self._login_hosts = None
        assert self._signed_out
        deadline = time.monotonic() + moves[-1].step.wait
        while time.monotonic() < deadline and await self.windows.matches(self._signed_out):
            if self.windows.dialogs_seen > dialogs:
                break
            await asyncio.sleep(_POLL_SECONDS)
        await self._check()

    async def _look(self, step: Step) -> None:
        found = await self._find(step)
        if not found and not step.optional:
            raise Stopped("not_found", selector=step.target)
        if step.read:
            self.values[step.name] = await text_of([each for _, each in found]) if found else None
        elif step.table:
            self.values[step.name] = await table_of(await _only(step, found)) if found else None
            if found and self.values[step.name] is None:
                raise Stopped("not_a_table", selector=step.target)

    async def _do(self, move: Move) -> None:
        step, windows, gate = move.step, self.windows, self.windows.gate
        action = partial(self._open, step.open) if step.open else await self._action(move)
        if action is None:
            return
        is_login = self._login_hosts is not None
        sent = len(gate.sent)
        gate.watch(step.acts and not (step.submit or is_login))
        windows.confirming, windows.follows_pop_ups = step.confirm, step.acts
        try:
            with gate.submitting(step.submit or is_login):
                await (self._submit(step, action) if step.submit and not is_login else action())
                await windows.settle(step.wait)
        finally:
            windows.confirming = ""
            self.submitted += [] if is_login else [s for s in gate.sent[sent:] if s.is_meant]
        await self._check()
        for each in (each for each in gate.sent[sent:] if each.is_meant and not is_login):
            if each.status is None:
                raise Stopped("cause", cause=gate.blocked.get(each.request, each.request))
            if each.status >= 400:
                raise Stopped("bad_status", url=each.request, status=each.status)

    async def _submit(self, step: Step, action: Action) -> None:
        """A script may take its time to send, and the approval lasts until it has."""
        windows, gate = self.windows, self.windows.gate

        def signs() -> tuple[int, ...]:
            return len(gate.sent), gate.documents, windows.messages_sent

        before, requests, earlier = signs(), gate.requests, self.may_have_submitted
        dismissed, deadline = windows.questions_dismissed, time.monotonic() + step.wait
        self.may_have_submitted = True
        await action()
        while signs() == before and time.monotonic() < deadline:
            if windows.questions_dismissed > dismissed:
                await windows.settle(step.wait)
                break
            await asyncio.sleep(_POLL_SECONDS)
        if signs() == before and gate.requests == requests:
            self.may_have_submitted = earlier
            was_asked = windows.questions_dismissed > dismissed
            raise Stopped("not_confirmed" if was_asked else "nothing_sent")

    async def _open(self, address: str) -> None:
        windows = self.windows
        windows.gate.page_failure = None
        try:
            await windows.page.goto(
                windows.gate.without_user(address), wait_until="commit", timeout=0
            )
        except Error:
            await self._check()
            failure = windows.gate.page_failure
            if failure:
                raise Stopped("cause", failure.code, cause=failure) from None
            raise Stopped("not_opened", url=shown(address)) from None

    async def _action(self, move: Move) -> Action | None:
        step = move.step
        if found := await self._find(step):
            address = found[0][0].url
            if move.types_secret and not (self._login_hosts and allows(self._login_hosts, address)):
                raise Stopped("foreign_field", "denied", url=shown(address))
            return partial(act, step, await (await _only(step, found)).element_handle())
        if step.optional:
            return None
        # A secret is never typed where a model points.
        if move.types_secret or not step.vision:
            raise Stopped("not_found", selector=step.target)
        if self._see is None:
            raise Stopped("no_vision", selector=step.target)
        seen = await self._see(step)
        if not all(map(seen.is_beside, move.picks)):
            raise Stopped("other_record", selector=step.target)
        point: JsonObject = {"x": seen.x, "y": seen.y, "element": seen.label}
        self.sightings.append({"step": move.number, "selector": step.target, **point})
        if step.click:
            return partial(self.windows.page.mouse.click, seen.x, seen.y)
        return partial(act, step, seen.element)

    async def _find(self, step: Step) -> list[tuple[Frame, Locator]]:
        deadline = time.monotonic() + step.wait
        while True:
            is_last_look = time.monotonic() > deadline
            found = await self.windows.matches(step.target, step.frame)
            await self._check()
            if found or is_last_look:
                return found
            await asyncio.sleep(_POLL_SECONDS)

    async def _check(self) -> None:
        if request := self.windows.gate.held_back:
            raise Stopped("not_approved", "denied", request=request)
        if self._login_hosts is None:
            await self.windows.require_signed_in(self._signed_out)
        self.windows.require_sound()


def _only_looks(step: Step) -> bool:
    return not (step.open or step.acts)


async def _only(step: Step, found: Sequence[tuple[Frame, Locator]]) -> Locator:
    count = sum([await locator.count() for _, locator in found])
    if count > 1:
        raise Stopped("ambiguous", selector=step.target, count=count)
    return found[0][1]
