"""Uses the console as a browser without scripts does."""

import httpx
from lxml import html


class Visitor(httpx.AsyncClient):
    def __init__(self, **options) -> None:
        super().__init__(
            headers={"Accept": "text/html"}, follow_redirects=True, timeout=60, **options
        )

    async def fill(
        self, page: httpx.Response, action: str, /, files=None, **typed
    ) -> httpx.Response:
        """Send the page's form whose address ends so, with its hidden fields."""
        form = next(each for each in parsed(page).forms if each.action.endswith(action))
        hidden = {each.name: each.value for each in form.xpath(".//input[@type='hidden']")}
        headers = {"Origin": "null", "Sec-Fetch-Site": "same-origin"}
        address = page.url.join(form.action)
        return await self.post(address, data=hidden | typed, files=files, headers=headers)


def parsed(page: httpx.Response) -> html.HtmlElement:
    return html.fromstring(page.text)


def texts(page: httpx.Response, path: str) -> list[str]:
    return [" ".join(each.text_content().split()) for each in parsed(page).xpath(path)]


def alert(page: httpx.Response) -> str:
    return " ".join(texts(page, "//*[@role='alert']"))
