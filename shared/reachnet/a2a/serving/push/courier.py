"""Posts what is in the outbox, at least once each, and gives up after a bounded time."""

import asyncio
import logging
import random
import time
from collections import Counter
from contextlib import suppress

import httpx
from sqlalchemy import exists

from reachnet.a2a.serving.push.outbox import Notification, Outbox
from reachnet.a2a.serving.push.tables import NOTIFICATIONS
from reachnet.errors import NodeError, StoreError
from reachnet.outbound.failures import as_node_errors, require_success
from reachnet.outbound.policy import OutboundPolicy
from reachnet.replicas.lease import Lease

POST_SECONDS = 10.0
FIRST_DELAY = 1.0
LONGEST_DELAY = 600.0

_CLAIM_MARGIN_SECONDS = 3.0
_IDLE_SECONDS = 30.0
_WEBHOOK = "The webhook"
_log = logging.getLogger(__name__)


def delay_after(attempt: int, attempts: int, failure: NodeError) -> float | None:
    """How long to wait before trying again, or none to give up."""
    if attempt >= attempts or not failure.transient:
        return None
    backoff: float = FIRST_DELAY * 2 ** min(attempt - 1, 30) * random.uniform(1, 1.25)
    return min(max(backoff, failure.retry_after or 0), LONGEST_DELAY)


class Courier:
    def __init__(self, outbox: Outbox, policy: OutboundPolicy, attempts: int, lease: Lease) -> None:
        self._outbox = outbox
        self._attempts = attempts
        self._policy = policy
        self._pool: httpx.AsyncClient | None = None
        self._sending: dict[asyncio.Task[None], Notification] = {}
        # Another replica may have sent them since, and what follows them too.
        lease.when_lapsed(self._stop_sending)
        # Or it may have left some behind.
        lease.when_there_is(exists().select_from(NOTIFICATIONS), outbox.changed.set)

    @property
    def _http(self) -> httpx.AsyncClient:
        from reachnet.outbound.client import outbound_client  # Most processes never post.

        self._pool = self._pool or outbound_client(
            self._policy, timeout=POST_SECONDS, follow_redirects=False
        )
        return self._pool

    def start(self) -> None:
        self._rounds = asyncio.create_task(self._keep_sending())

    async def stop(self, seconds: float) -> None:
        """What is not acknowledged within `seconds` is sent again at the next start."""
        self._rounds.cancel()
        if self._sending:
            await asyncio.wait(self._sending, timeout=seconds)
        cut_short = dict(self._sending)
        self._stop_sending()
        await asyncio.wait([self._rounds, *cut_short])
        with suppress(StoreError):
            await asyncio.gather(*(self._outbox.postpone(each, 0) for each in cut_short.values()))
        if self._pool:
            await self._pool.aclose()

    def _stop_sending(self) -> None:
        for sending in self._sending:
            sending.cancel()

    async def _keep_sending(self) -> None:
        while True:
            self._outbox.changed.clear()
            try:
                seconds = await self._send_due()
            except StoreError:
                seconds = FIRST_DELAY
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._outbox.changed.wait()

    async def _send_due(self) -> float:
        """Returns how long to rest. Whatever is due but must wait its turn follows a change."""
        started = time.time()
        busy = Counter(notification.user for notification in self._sending.values())
        for notification in await self._outbox.claim(busy, POST_SECONDS + _CLAIM_MARGIN_SECONDS):
            sending = asyncio.create_task(self._deliver(notification))
            self._sending[sending] = notification
            sending.add_done_callback(self._done)
        due = await self._outbox.next_due(started)
        return _IDLE_SECONDS if due is None else min(due - time.time(), _IDLE_SECONDS)

    def _done(self, sending: asyncio.Task[None]) -> None:
        del self._sending[sending]
        self._outbox.changed.set()

    async def _deliver(self, notification: Notification) -> None:
        failure = await self._attempt(notification)
        delay = delay_after(notification.attempt, self._attempts, failure) if failure else None
        # If the store fails, the claim runs out and the notification is sent again.
        with suppress(StoreError):
            if delay is not None:
                return await self._outbox.postpone(notification, delay)
            if failure:
                config = notification.webhook.config
                _log.warning(
                    "Gave up on a notification of task %s to webhook %r at attempt %d. %s",
                    *(config.task_id, config.id, notification.attempt, failure),
                )
            await self._outbox.discard(notification)
        return None

    async def _attempt(self, notification: Notification) -> NodeError | None:
        try:
            async with asyncio.timeout(POST_SECONDS):
                await self._post(notification)
        except NodeError as error:
            return error
        except TimeoutError:
            return NodeError("timeout", f"{_WEBHOOK} did not answer in {POST_SECONDS:g} s.")
        except Exception:  # noqa: BLE001 (one notification's fault must not block its line)
            _log.exception("Notification %d could not be sent", notification.number)
            return NodeError("failed", "It met an internal error.")
        return None

    async def _post(self, notification: Notification) -> None:
        webhook = notification.webhook
        key = {"Idempotency-Key": f"{webhook.config.task_id}-{notification.number}"}
        body, headers = webhook.body(notification.event), webhook.headers | key
        with as_node_errors(_WEBHOOK):
            # Streamed, since only the status matters and the reply could be of any length.
            post = self._http.stream("POST", webhook.config.url, content=body, headers=headers)
            async with post as reply:
                require_success(reply, _WEBHOOK)
