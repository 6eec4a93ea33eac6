"""Vectors that are still to be computed: when a search waits for them, and the rest when idle."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from reachnet.search.shelf import Shelf
from reachnet.text.language import Language, language_of
from reachnet.text.question import Question, read_question

FEW_VECTORS = 300
"""So many for each question are computed at once."""
LONGEST_WAIT = 120.0
IDLE_SECONDS = 2.0
_IDLE_STEP = 16
"""So few vectors at a time that a search which comes meanwhile hardly waits."""
_REPORT_SECONDS = 3.0
_MOSTLY = 0.75
_PARTLY = 0.1

Progress = Callable[[str], None]

_log = logging.getLogger(__name__)


def is_worth_waiting(shelf: Shelf, questions: Sequence[str]) -> bool:
    """Before a search: when few are left, or when terms cannot find the wanted documents."""
    is_few = shelf.missing_vectors <= FEW_VECTORS * len(questions)
    return is_few or any(_needs_vectors(shelf, read_question(each)) for each in questions)


def may_hide_answer(shelf: Shelf, question: str) -> bool:
    """After a search that found nothing: whether the other language may still hold the answer."""
    return bool(shelf.missing_vectors) and _foreign_share(shelf, language_of(question)) >= _PARTLY


def _needs_vectors(shelf: Shelf, question: Question) -> bool:
    wants_the_other = question.answer_language != question.language
    return _foreign_share(shelf, question.language) >= (_PARTLY if wants_the_other else _MOSTLY)


def _foreign_share(shelf: Shelf, language: Language) -> float:
    return 1 - shelf.size_in(language) / shelf.size if shelf.size else 0.0


class Backlog:
    def __init__(self) -> None:
        self._searches = 0
        self._last_search = 0.0
        self._working: asyncio.Task[None] | None = None

    async def complete(self, shelf: Shelf, seconds: float, progress: Progress) -> None:
        started = reported = time.monotonic()
        steps = shelf.completing_vectors()
        while left := await asyncio.to_thread(next, steps, 0):
            if (now := time.monotonic()) - started > seconds:
                return
            if now - reported > _REPORT_SECONDS:
                progress(f"Computing vectors: {left:,} of {shelf.size:,} passages are left.")
                reported = now

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps background work off the cores."""
        self._searches += 1
        try:
            yield
        finally:
            self._searches -= 1
            self._last_search = time.monotonic()

    def complete_when_idle(self, shelf: Shelf) -> None:
        if self._working:
            self._working.cancel()
        self._working = asyncio.create_task(self._work(shelf))

    async def _work(self, shelf: Shelf) -> None:
        steps = shelf.completing_vectors(_IDLE_STEP)
        try:
            while True:
                while self._searches or time.monotonic() - self._last_search < IDLE_SECONDS:  # noqa: ASYNC110
                    await asyncio.sleep(IDLE_SECONDS / 4)
                if not await asyncio.to_thread(next, steps, 0):
                    return
        except Exception:  # noqa: BLE001 (nobody waits for it, and the next search tries again)
            _log.exception("Vectors could not be completed")
