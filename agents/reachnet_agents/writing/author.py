"""Has the model write: an outline, then sections in parallel, or the sentences that failed."""

import asyncio
import math
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from string import Template
from typing import TypeVar

from reachnet.contracts.draft import Draft
from reachnet.errors import NodeError
from reachnet.models.chat import ChatModel
from reachnet.models.parsing import OutputT
from reachnet.models.prompt import Prompt, instructions
from reachnet.nodes.context import CallContext
from reachnet.text.wording import count_words
from reachnet_agents.writing.commission import Commission
from reachnet_agents.writing.composing import draft_of
from reachnet_agents.writing.excerpt import Excerpt, Line, Topic, lines_of
from reachnet_agents.writing.fitting import Room
from reachnet_agents.writing.outlining import glimpse, outlined, to_outline
from reachnet_agents.writing.prose import accepted, aliased, batches, fits_a_turn, is_for_model
from reachnet_agents.writing.replies import Claim, Outline, Rewrite, outline_form, prose_form
from reachnet_agents.writing.reworking import Repair
from reachnet_agents.writing.selecting import wording_of

PARALLEL_TURNS = 4
REPLY_TOKENS = 1536
"""The schemas keep a reply far shorter. The rest is for a model that thinks first."""
SHOWN_CHARACTERS = 300
"""Of a goal, a heading or a reason."""

_LANGUAGES = {"en": "English", "zh": "Chinese (中文)"}
_OPERATORS_TO_FIX = ("denied", "failed", "rejected")
"""A wrong key, no credit or an unknown model. Quotes in its place would hide the fault."""

Result = TypeVar("Result")


class Author:
    """Serves one request."""

    def __init__(self, chat: ChatModel, commission: Commission, context: CallContext) -> None:
        self.fallback = ""
        """The first reason for which the model's work was replaced."""
        self._chat = chat
        self._commission = commission
        self._context = context
        self._turns = asyncio.Semaphore(PARALLEL_TURNS)
        self._is_down = False

    async def write(self, topics: Sequence[Topic]) -> Draft:
        topics = await self._outline(topics)
        words = sum(count_words(line.text) for topic in topics for line in topic.lines)
        scale = Room.under(self._commission.constraints).words / max(words, 1)
        written = await _together(
            self._section(topic, scale, f"section:{place}") for place, topic in enumerate(topics)
        )
        draft = draft_of(_said_once(written, topics), self._commission)
        return draft.model_copy(update={"fallback": self.fallback})

    async def rewrite(self, repairs: Sequence[Repair]) -> dict[int, Line]:
        """By position, the new sentences for those that the model could mend."""
        lines = await _together(map(self._rewrite, repairs))
        return {each.position: line for each, line in zip(repairs, lines, strict=True) if line}

    async def _outline(self, topics: Sequence[Topic]) -> Sequence[Topic]:
        if not (shown := to_outline(topics, self._commission)):
            return topics
        texts = self._about() | {name: glimpse(excerpt) for name, excerpt in shown.items()}
        form: type[Outline] = outline_form(list(shown))
        outline = await self._ask(self._prompt("outline", texts), form, "outline")
        return outlined(outline, shown, topics, self._commission) if outline else topics

    async def _section(self, topic: Topic, scale: float, call_id: str) -> Topic:
        written = await _together(
            self._prose(batch, topic.heading, scale, f"{call_id}:{place}")
            for place, batch in enumerate(batches(topic.excerpts))
        )
        return Topic(topic.heading, [excerpt for batch in written for excerpt in batch])

    async def _prose(
        self, batch: list[Excerpt], heading: str, scale: float, call_id: str
    ) -> list[Excerpt]:
        """The batch in the model's words, within its share of the length, or else as it is."""
        if not is_for_model(batch):
            return batch
        quotes = aliased(lines_of(batch))
        # A long quote may hold two claims, if there is room for two sentences.
        asked = self._commission.constraints
        most = len(quotes) + (0 if asked.max_sentences or asked.share < 1 else 2)
        room = Room(most, scale * max(sum(count_words(line.text) for line in quotes.values()), 1))
        texts = self._about(heading) | _texts(quotes)
        prompt = self._prompt("section", texts, length=self._length(room))
        prose = await self._ask(prompt, prose_form(list(quotes), most), call_id)
        if prose and (lines := accepted(prose.sentences, quotes, room, self._commission)):
            return [lines]
        self._fall_back(f"The model {self._chat.name} wrote no usable sentence for a section.")
        return batch

    async def _rewrite(self, repair: Repair) -> Line | None:
        if not repair.is_for_model or not fits_a_turn(repair.quotes):
            return None
        quotes = aliased(repair.quotes)
        failures = (
            f"{each.standard}: {each.reason}"[:SHOWN_CHARACTERS] for each in repair.failures
        )
        texts = {"sentence": repair.sentence.text, "failure": "\n".join(failures)} | _texts(quotes)
        reply = await self._ask(
            self._prompt("rewrite", texts), Rewrite, f"rewrite:{repair.position}"
        )
        claims = [Claim(evidence=list(quotes), text=reply.text)] if reply else []
        lines = accepted(claims, quotes, Room(), self._commission)
        return lines[0] if len(lines) == 1 else None

    async def _ask(self, prompt: Prompt, form: type[OutputT], call_id: str) -> OutputT | None:
        async with self._turns:
            # Each further turn would wait out the same retries.
            if self._is_down:
                return None
            try:
                return await self._chat.ask(
                    prompt, form, self._context, call_id, max_output_tokens=REPLY_TOKENS
                )
            except NodeError as error:
                if error.code in _OPERATORS_TO_FIX:
                    raise
                self._is_down |= error.transient
                self._fall_back(str(error))
                return None

    def _fall_back(self, reason: str) -> None:
        self.fallback = self.fallback or reason

    def _prompt(self, name: str, texts: dict[str, str], length: str = "") -> Prompt:
        language = _LANGUAGES[self._commission.constraints.language]
        template = Template(instructions(__package__, name))
        return Prompt(template.substitute(language=language, length=length), texts, shows_form=True)

    def _about(self, heading: str = "") -> dict[str, str]:
        texts = {
            "goal": self._commission.subject or "A summary",
            "heading": heading,
            "avoid": ", ".join(self._commission.constraints.forbidden_terms),
        }
        return {label: text[:SHOWN_CHARACTERS] for label, text in texts.items() if text}

    def _length(self, room: Room) -> str:
        sentences = f"{room.sentences:.0f} sentence{'' if room.sentences == 1 else 's'}"
        if math.isinf(room.words):
            return sentences
        unit = "characters" if self._commission.constraints.language == "zh" else "words"
        return f"{sentences} and {math.floor(room.words)} {unit}"


def _texts(quotes: Mapping[str, Line]) -> dict[str, str]:
    return {name: line.text for name, line in quotes.items()}


def _said_once(written: Sequence[Topic], quoted: Sequence[Topic]) -> list[Topic]:
    """No turn sees another's sentences. A section left with none of its own keeps its quotes."""
    said: set[str] = set()
    topics = []
    for topic, original in zip(written, quoted, strict=True):
        excerpts = []
        for excerpt in topic.excerpts:
            fresh = [line for line in excerpt if wording_of(line.text) not in said]
            if kept := excerpt if excerpt in original.excerpts else fresh:
                excerpts.append(kept)
                said.update(wording_of(line.text) for line in kept)
        topics.append(Topic(topic.heading, excerpts or original.excerpts))
    return topics


async def _together(work: Iterable[Awaitable[Result]]) -> list[Result]:
    """In order. The first error stops the rest and is raised as itself, not in a group."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
