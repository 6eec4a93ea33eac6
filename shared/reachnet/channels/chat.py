"""Slack, DingTalk and WeCom: plain text in as many messages as it takes, and on WeCom files."""

import re
from functools import cached_property

from aiolimiter import AsyncLimiter

from reachnet.a2a.content import File
from reachnet.channels.carrier import PHRASES, Parcel, Shipment, failure
from reachnet.channels.naming import file_name, subject_line
from reachnet.channels.rendering import as_plain_text
from reachnet.channels.services import SERVICES
from reachnet.channels.splitting import split_off
from reachnet.channels.webhook import Webhook
from reachnet.contracts.delivery import Consignment
from reachnet.text.language import Language

# What opens a mention or a tag, even in a plain message: <!channel>, <@U1>, <a href=…>, @all.
_ACTIVE = re.compile(r"<(?=[@!#/A-Za-z])|(?<![A-Za-z0-9._+-])@|@(?=所有人|all\b(?![.-]\w))")
_WIDE = {"<": "＜", "@": "＠"}
_COUNTER = "(00/00)\n"
_PREVIEW_CHARACTERS = 150
_FILE_BYTES = range(6, 20 * 2**20 + 1)
_MAX_FILES = 10


class Chat(Webhook):
    def wanted(self, published: list[File]) -> list[File]:
        files = super().wanted(published) if self.channel.kind == "wecom" else []
        return [file for file in files if file.media_type != "text/markdown"]

    def pack(self, parcel: Parcel, goal: str, language: Language) -> Parcel:
        text = as_plain_text(parcel.text) if parcel.format == "markdown" else parcel.text
        if subject_line(text.partition("\n")[0]) != parcel.subject:
            text = f"{parcel.subject}\n\n{text}"
        files, note, limit = list(parcel.files), "", self.channel.max_messages
        inert = _ACTIVE.sub(lambda active: _WIDE[active[0]], text.strip())
        pieces, rest = self._pieces(inert, limit)
        if rest and self.channel.kind == "wecom":
            pieces, _ = self._pieces(inert, 1, ending := PHRASES.say(language, "in_file"))
            files.insert(0, File(file_name(f"{parcel.subject}.txt"), text.encode(), "text/plain"))
            pieces[-1] += f"\n\n{ending}"
            note = PHRASES.say(language, "note_in_file", limit=limit)
        elif rest:
            longest = PHRASES.say(language, "continues", characters=len(inert), goal=goal)
            pieces, rest = self._pieces(inert, limit, longest)
            pieces[-1] += "\n\n" + PHRASES.say(
                language, "continues", characters=len(rest), goal=goal
            )
            note = PHRASES.say(language, "note_cut", characters=len(rest), limit=limit)
        if files and parcel.files_are_implied and parcel.text and self.channel.kind != "wecom":
            names, files = ", ".join(file.name for file in files), []
            note = f"{note} {PHRASES.say(language, 'note_no_files', names=names)}".strip()
        self._require_takes(files)
        return Parcel(messages=self._labelled(pieces), files=files, note=note)

    def parts(self, consignment: Consignment) -> int:
        return len(consignment.messages) + len(consignment.files)

    async def send(self, shipment: Shipment, part: int) -> str:
        messages = shipment.consignment.messages
        await self._pace.acquire()
        if part >= len(messages):
            return f"HTTP {await self.robot.share(shipment.files[part - len(messages)])}"
        preview = " ".join(messages[part].split())[:_PREVIEW_CHARACTERS]
        return f"HTTP {await self.robot.say(messages[part], preview)}"

    @cached_property
    def _pace(self) -> AsyncLimiter:
        # Ten at once, and under ten more in the minute after, stay within 20 a minute.
        return AsyncLimiter(1, 1) if self.channel.kind == "slack" else AsyncLimiter(10, 62)

    def _pieces(self, text: str, count: int, ending: str = "") -> tuple[list[str], str]:
        """At most `count` pieces, the last with room for `ending`, and the text that is left."""
        service, pieces = SERVICES[self.channel.kind], list[str]()
        room = service.text_limit - service.size(self._keyword)
        if service.size(text + ending) > room:
            room -= service.size(_COUNTER)
        while text and len(pieces) < count:
            reserved = service.size(f"\n\n{ending}") if ending and len(pieces) == count - 1 else 0
            piece, text = split_off(text, room - reserved, service.size)
            pieces.append(piece)
        return pieces, text

    def _labelled(self, pieces: list[str]) -> list[str]:
        count = len(pieces)
        counters = (f"({number}/{count})\n" * (count > 1) for number in range(1, count + 1))
        messages = (counter + piece for counter, piece in zip(counters, pieces, strict=True))
        # The robot looks for its keyword anywhere in a message.
        keyword = self.channel.keyword or ""
        return [each if keyword in each else self._keyword + each for each in messages]

    @property
    def _keyword(self) -> str:
        return f"{self.channel.keyword} " if self.channel.keyword else ""

    def _require_takes(self, files: list[File]) -> None:
        if files and self.channel.kind != "wecom":
            raise failure("invalid_arguments", "takes_no_files", kind=self.channel.kind)
        if len(files) > _MAX_FILES:
            raise failure("too_large", "wecom_too_many", limit=_MAX_FILES)
        if unfit := [file.name for file in files if len(file.content) not in _FILE_BYTES]:
            raise failure("too_large", "wecom_unfit", name=unfit[0])
