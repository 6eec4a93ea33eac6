"""One request to the console: who makes it, what they sent, and how they are answered."""

import re
import secrets
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from reachnet.a2a.content import File
from reachnet.a2a.serving.gate import Gate
from reachnet.identity.caller import Caller
from reachnet.identity.signins import CONSOLE_PATH, SESSION_SECONDS
from reachnet.text.language import Language
from reachnet.text.messages import message_for
from reachnet_coordinator.console.backstage import Backstage
from reachnet_coordinator.console.protection import form_token
from reachnet_coordinator.console.rendering import WORDS, environment, label, preferred_language
from reachnet_coordinator.console.services import Refused, Services

LANGUAGE_COOKIE = "reach_language"

_OWN_ADDRESS = re.compile(r"[a-z-]+(/(?!\.|%2[eE])[\w%.~-]+)*(\?[\w%=&.~+-]*)?", re.ASCII)


@dataclass
class Visit:
    request: Request
    gate: Gate
    backstage: Backstage
    cookie: str
    """The name of the one that holds this browser's secret."""
    secret: str = ""
    signed_in: Caller | None = None
    form: FormData = field(default_factory=FormData)
    refusal: Refused | None = None
    """Why the form was not taken, while its page is shown again."""

    @property
    def caller(self) -> Caller:
        assert self.signed_in, "Only a page that states scopes has a caller."
        return self.signed_in

    @cached_property
    def services(self) -> Services:
        return Services(self.gate.app, self.caller)

    @cached_property
    def language(self) -> Language:
        chosen = self.request.cookies.get(LANGUAGE_COOKIE)
        return preferred_language(chosen or self.request.headers.get("accept-language", ""))

    @cached_property
    def root(self) -> str:
        """Every address is relative, so that it holds behind a proxy that adds to the path."""
        depth: int = self.request.scope["raw_path"].count(b"/") - 2
        return "console/" if depth < 0 else "../" * depth or "./"

    @property
    def here(self) -> str:
        """The page to come back to."""
        if self.request.method == "POST" or self.asked("back") or self.asked("code"):
            return self.back
        path = self.request.scope["raw_path"].decode("latin-1")[len(CONSOLE_PATH) + 1 :]
        query = self.request.scope["query_string"].decode("latin-1")
        return f"{path}?{query}" if query else path

    @property
    def back(self) -> str:
        stated = self.typed("back") or self.asked("back")
        return stated if _OWN_ADDRESS.fullmatch(stated) else ""

    def say(self, key: str, **fields: object) -> str:
        return WORDS.say(self.language, key, **fields)

    def told(self, message: str) -> str:
        """An agent's message, in the page's language if all of it can be."""
        return message_for(self.language, message).text

    def refuse(self, status: int, key: str, **fields: object) -> Refused:
        return Refused(status, self.say(key, **fields))

    def named(self, name: str) -> str:
        return str(self.request.path_params[name])

    def asked(self, name: str) -> str:
        return self.request.query_params.get(name, "")

    @property
    def page_number(self) -> int:
        stated = self.asked("page")
        return max(int(stated), 1) if re.fullmatch(r"[0-9]{1,6}", stated) else 1

    def typed(self, name: str) -> str:
        return next(iter(self.chosen(name)), "").replace("\r\n", "\n").strip()

    def chosen(self, name: str) -> list[str]:
        return [each for each in self.form.getlist(name) if isinstance(each, str)]

    async def uploads(self, name: str) -> list[File]:
        sent = (each for each in self.form.getlist(name) if isinstance(each, UploadFile))
        return [
            File(_file_name(each.filename), await each.read()) for each in sent if each.filename
        ]

    def go(self, address: str) -> Response:
        return RedirectResponse(self.root + address, 303)

    def keep(self, response: Response, name: str, value: str, seconds: int) -> Response:
        """With no path, a browser keeps a cookie for the folder of the address that it asked for.

        That is the console's, whatever a proxy puts before it, if the root is `./`.
        """
        server = self.backstage.runtime.settings.server
        public = server.public_urls.get(self.backstage.runtime.name) or server.public_url or ""
        is_secure = self.request.scope["scheme"] == "https" or public.startswith("https:")
        response.set_cookie(name, value, seconds, path=None, secure=is_secure, httponly=True)
        return response

    async def show(self, template: str, status: int = 200, **values: Any) -> Response:
        is_stranger = not self.secret and self.root == "./"
        secret = secrets.token_hex(24) if is_stranger else self.secret
        caller = self.signed_in
        is_stricken = status >= 500  # Perhaps by the store, which must then not be asked again.
        waiting = (
            await self.backstage.approvals_waiting(caller) if caller and not is_stricken else 0
        )
        page = environment().get_template(f"{template}.html.jinja")
        html = page.render(
            visit=self,
            user=caller,
            root=self.root,
            say=self.say,
            label=partial(label, self.language),
            form_token=form_token(secret),
            nonce=secrets.token_hex(8),
            approvals_waiting=waiting,
            **values,
        )
        response = HTMLResponse(html, self.refusal.status if self.refusal else status)
        return (
            self.keep(response, self.cookie, secret, SESSION_SECONDS) if is_stranger else response
        )


def _file_name(sent: str) -> str:
    """A browser escapes a name's quotation marks and line breaks, and nothing else."""
    return sent.replace("%22", '"').replace("%0D", " ").replace("%0A", " ")
