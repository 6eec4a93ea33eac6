"""Asks a vision model where a control is, when its selector has failed."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Collection
from dataclasses import dataclass

from playwright.async_api import ElementHandle, Frame, Locator, Page
from pydantic import BaseModel, Field

from reachnet.browser.reading import script
from reachnet.browser.settings import BrowserSettings
from reachnet.browser.steps import Step
from reachnet.browser.stopping import Stopped
from reachnet.browser.windows import HEIGHT, PASSWORD_FIELD, WIDTH, Windows
from reachnet.errors import NodeError
from reachnet.models.node import ChatNode
from reachnet.models.parsing import UnusableReply, parse_reply
from reachnet.models.pictures import PicturedTurn
from reachnet.models.prompt import Prompt, instructions
from reachnet.models.providers import resolve_endpoint
from reachnet.models.turn import Reply
from reachnet.nodes.context import Call
from reachnet.nodes.runner import Runner

MAX_SCREENS = 3

_TURN_SECONDS = 60
_REPLY_TOKENS = 1_024
_SCROLL_ON = """step => { const before = scrollY; scrollBy({top: step, behavior: "instant"});
                          return scrollY > before; }"""


class Point(BaseModel):
    found: bool = True
    x: float | None = Field(None, strict=True)
    y: float | None = Field(None, strict=True)


@dataclass(frozen=True)
class Sighting:
    x: int
    y: int
    element: ElementHandle
    label: str
    record: str

    def is_beside(self, value: str) -> bool:
        whole = rf"(?<![0-9a-z]){re.escape(value.strip())}(?![0-9a-z])"
        return bool(re.search(whole, self.record, re.IGNORECASE))


def in_pixels(point: Point, scale: int | None) -> tuple[int, int] | None:
    """None for a point that is not within the screenshot."""
    right, bottom = (scale, scale) if scale else (WIDTH, HEIGHT)
    if point.x is None or point.y is None or not (0 <= point.x < right and 0 <= point.y < bottom):
        return None
    # Fractions of the picture, taken for pixels, would all click its corner.
    if right > 1 and point.x <= 1 and point.y <= 1:
        return None
    return int(point.x * WIDTH / right), int(point.y * HEIGHT / bottom)


class Vision:
    def __init__(self, name: str, scale: int | None) -> None:
        self.name = name
        self._scale = scale
        model = ChatNode(name, resolve_endpoint(name, os.environ), _TURN_SECONDS, PicturedTurn)
        self._runner = Runner(model, max_argument_depth=1)

    @classmethod
    def configured(cls, settings: BrowserSettings) -> "Vision | None":
        return cls(settings.vision_model, settings.vision_scale) if settings.vision_model else None

    async def find(
        self, windows: Windows, step: Step, secrets: Collection[str], call: Call
    ) -> Sighting:
        page = windows.page
        await page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
        for _ in range(MAX_SCREENS):
            masks = await _masks(page, secrets)
            point = await self._ask(await page.screenshot(mask=masks, scale="css"), step, call)
            if point.found:
                pixels = in_pixels(point, self._scale)
                element = await _element_at(page.main_frame, *pixels) if pixels else None
                if not (pixels and element):
                    raise Stopped("bad_point", selector=step.target)
                return Sighting(*pixels, element, **await element.evaluate(script("sighted")))
            if not await page.evaluate(_SCROLL_ON, HEIGHT * 0.9):
                break
        raise Stopped("not_seen", selector=step.target)

    async def _ask(self, png: bytes, step: Step, call: Call) -> Point:
        right, bottom = self._scale or WIDTH, self._scale or HEIGHT
        sizes = {"width": WIDTH, "height": HEIGHT, "right": right, "bottom": bottom}
        wanted = {"action": step.verb, "selector": step.target, "description": step.describe}
        prompt = Prompt(
            instructions("reachnet.browser", "point").format(**sizes),
            {label: text for label, text in wanted.items() if text},
        )
        turn = PicturedTurn(
            system_message=prompt.system_message,
            user_message=prompt.user_message,
            output_schema=json.dumps(Point.model_json_schema()),
            spell_out_schema=True,
            max_output_tokens=_REPLY_TOKENS,
            png=b64encode(png).decode(),
        )
        try:
            reply = Reply.model_validate(await self._runner.run(turn.model_dump(), call))
            return parse_reply(reply.text, Point)
        except UnusableReply:
            raise Stopped("bad_point", selector=step.target) from None
        except NodeError as error:
            raise Stopped("vision_failed", selector=step.target, cause=error) from None


async def _masks(page: Page, secrets: Collection[str]) -> list[Locator]:
    """Every password field, and whatever else shows a secret."""
    masks = []
    for frame in (frame for frame in page.frames if frame.url):
        masks += [frame.locator(PASSWORD_FIELD), *map(frame.get_by_text, secrets)]
        # Compared here, since a script that was handed a secret would share it with the page.
        fields = frame.locator("input, textarea")
        values = await fields.evaluate_all("all => all.map(each => each.value + each.placeholder)")
        showing = (at for at, value in enumerate(values) if any(s in value for s in secrets))
        masks += map(fields.nth, showing)
    return masks


async def _element_at(frame: Frame, x: float, y: float) -> ElementHandle | None:
    """For a point of the window, however deep in frames it lies."""
    left = top = 0.0
    while True:
        at = [x - left, y - top]
        handle = await frame.evaluate_handle("at => document.elementFromPoint(...at)", at)
        element = handle.as_element()
        inner = await element.content_frame() if element else None
        box = await element.bounding_box() if element else None
        if not (element and inner and box):
            return element
        border = await element.evaluate("frame => [frame.clientLeft, frame.clientTop]")
        frame, left, top = inner, box["x"] + border[0], box["y"] + border[1]
