"""Does to one element what a step says."""

from playwright.async_api import ElementHandle, Error

from reachnet.browser.steps import Step
from reachnet.browser.stopping import Stopped

_OPTIONS = "menu => [...menu.options ?? []].map(option => [option.label.trim(), option.value])"
_MOST_OPTIONS_NAMED = 20


async def act(step: Step, element: ElementHandle) -> None:
    # Under load a sound action can take longer than a step would wait for its element.
    timeout = max(step.wait, 5) * 1000
    try:
        if step.click:
            await element.click(timeout=timeout, no_wait_after=True)
        elif step.fill:
            await element.fill(step.text, timeout=timeout)
        elif step.select:
            await element.select_option(index=await _option(step, element), timeout=timeout)
        elif step.press:
            await element.press(step.key, timeout=timeout, no_wait_after=True)
        else:
            await element.set_checked(bool(step.check), timeout=timeout)
    except Error as error:
        # A button that closes its own window is gone before its click is acknowledged.
        if "has been closed" not in error.message:
            raise Stopped("cannot", verb=step.verb, selector=step.target) from None


async def _option(step: Step, menu: ElementHandle) -> int:
    """By its label, or else by its value."""
    options: list[list[str]] = await menu.evaluate(_OPTIONS)
    if not options:
        raise Stopped("cannot", verb=step.verb, selector=step.target)
    labels, values = zip(*options, strict=True)
    for names in (labels, values):
        if step.option in names:
            return names.index(step.option)
    named = ", ".join(labels[:_MOST_OPTIONS_NAMED])
    raise Stopped("no_option", selector=step.target, option=repr(step.option), options=named)
