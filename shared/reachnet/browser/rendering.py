"""A page as it is once its scripts have run, for research. Nothing can be submitted."""

from reachnet.browser.filling import Move
from reachnet.browser.reading import html_of, text_of
from reachnet.browser.settings import BrowserSettings
from reachnet.browser.steps import Step
from reachnet.browser.stopping import Stopped
from reachnet.browser.visit import Visit
from reachnet.browser.windows import opened
from reachnet.errors import NodeError
from reachnet.outbound import OutboundPolicy

_LOOKS = 10


async def render(
    url: str, policy: OutboundPolicy, settings: BrowserSettings, enough_characters: int
) -> bytes:
    try:
        async with opened(settings, policy) as windows:
            # Built unchecked, since braces in a URL are no placeholders.
            await Visit(windows).run([Move(1, Step.model_construct(open=url))])
            # A script may wait on a timer, which no request gives away.
            for _ in range(_LOOKS):
                texts = [await text_of([body]) for _, body in await windows.matches("body")]
                if sum(map(len, texts)) >= enough_characters:
                    break
                await windows.settle(1)
            await windows.require_signed_in(None)
            windows.require_sound()
            return await html_of(await windows.frames())
    except Stopped as stop:
        raise NodeError(stop.code, stop.said("en")) from None
