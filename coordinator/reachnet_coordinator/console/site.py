"""Takes each request to the console through sign-in, scope, limits and the check of its form."""

import logging
from contextlib import suppress
from urllib.parse import urlencode

from starlette import types as asgi
from starlette.formparsers import MultiPartException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Match, Route

from reachnet.a2a.addresses import address_of
from reachnet.a2a.serving.admission import Overloaded
from reachnet.a2a.serving.gate import Gate, read_within
from reachnet.a2a.serving.guarded import Forbidden, status_for
from reachnet.contracts.base import sha256
from reachnet.errors import ReachError, StoreError
from reachnet.identity.authenticating import Unauthenticated
from reachnet.identity.signing import public_key
from reachnet.identity.signins import CONSOLE_PATH, SignInLink
from reachnet.identity.tokens import hash_token
from reachnet_coordinator.console.addresses import ADDRESSES, Address
from reachnet_coordinator.console.backstage import Backstage
from reachnet_coordinator.console.protection import HEADERS, is_own_form
from reachnet_coordinator.console.services import Refused, Services
from reachnet_coordinator.console.visit import Visit

_STRANGERS_BYTES = 8192
_log = logging.getLogger(__name__)


class Console:
    def __init__(self, backstage: Backstage) -> None:
        self._backstage = backstage
        # These only match. `serve` calls the handlers.
        self.routes = [Route(each.path, each.handle, methods=[each.method]) for each in ADDRESSES]
        # Cookies know no ports, and two networks may run on one host.
        self._cookie = f"reach_{sha256(public_key(backstage.runtime.home))[:8]}"

    async def link_for(self, request: Request) -> SignInLink:
        if request.auth.grant:
            raise Forbidden("The console takes a user's own token, not a goal's grant.")
        card = await Services(request.app, request.auth).card()
        token_hash = hash_token(request.headers["authorization"].partition(" ")[2].strip())
        return await self._backstage.sign_ins.link(token_hash, address_of(card))

    async def serve(
        self, gate: Gate, scope: asgi.Scope, receive: asgi.Receive, send: asgi.Send
    ) -> None:
        request = Request(scope, receive)
        secret = request.cookies.get(self._cookie, "")
        visit = Visit(request, gate, self._backstage, self._cookie, secret)
        try:
            response = await self._answer(visit)
        except ClientDisconnect:
            return
        except ReachError as error:
            response = await _problem(visit, error)
        except Exception:  # noqa: BLE001 (its text belongs in the log)
            _log.exception("A page of the console failed")
            response = await _problem(visit, visit.refuse(500, "crashed"))
        finally:
            await visit.form.close()
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        await response(scope, receive, send)

    async def _answer(self, visit: Visit) -> Response:
        page = self._find(visit.request.scope)
        if page and not page.scopes:
            await _read_form(visit, _STRANGERS_BYTES)
            return await page.handle(visit)
        await self._identify(visit)
        if not visit.signed_in:
            return await _ask_to_sign_in(visit)
        with visit.gate.place(visit.caller):
            if page is None:
                raise visit.refuse(404, "no_page")
            if not any(map(visit.caller.may, page.scopes)):
                raise visit.refuse(403, "needs_scope", scopes=" / ".join(page.scopes))
            await _read_form(visit, self._backstage.runtime.settings.limits.body_bytes)
            try:
                return await page.handle(visit)
            except ReachError as error:
                if not page.again:
                    raise
                visit.refusal = Refused(_status_of(error), str(error))
                return await page.again(visit)

    def _find(self, scope: asgi.Scope) -> Address | None:
        within = {**scope, "path": scope["path"].removeprefix(CONSOLE_PATH) or "/"}
        for route, address in zip(self.routes, ADDRESSES, strict=True):
            match, found = route.matches(within)
            if match == Match.FULL:
                scope["path_params"] = found["path_params"]
                return address
        return None

    async def _identify(self, visit: Visit) -> None:
        authenticator = visit.gate.authenticator
        with suppress(Unauthenticated):
            if authorization := _bearer(visit.request):
                caller = await authenticator.caller(authorization)
                visit.signed_in, visit.secret = None if caller.grant else caller, authorization
            elif visit.secret and (held := await self._backstage.sign_ins.token_of(visit.secret)):
                visit.signed_in = await authenticator.holder(held)


def _bearer(request: Request) -> str:
    """A proxy's own Basic credentials are none of ours."""
    authorization = request.headers.get("authorization", "")
    return authorization if authorization.lower().startswith("bearer ") else ""


async def _read_form(visit: Visit, max_bytes: int) -> None:
    request = visit.request
    if request.method != "POST":
        return
    if (body := await read_within(request, max_bytes)) is None:
        raise visit.refuse(413, "too_large", megabytes=f"{max_bytes / 2**20:.3g}")

    async def replay() -> asgi.Message:
        return {"type": "http.request", "body": body}

    try:
        visit.form = await Request(request.scope, replay).form()
    except MultiPartException as error:
        raise visit.refuse(400, "unreadable_form") from error
    # A browser names its origin with every form, so this is a program that holds the token.
    is_program = visit.signed_in and _bearer(request) and "origin" not in request.headers
    if not (is_program or is_own_form(request.headers, visit.typed("csrf"), visit.secret)):
        raise visit.refuse(403, "foreign_form")


async def _ask_to_sign_in(visit: Visit) -> Response:
    """The form is at one address, where its cookie can be set. A browser is sent there."""
    if "text/html" in visit.request.headers.get("accept", ""):
        return visit.go(f"sign-in?{urlencode({'back': visit.here})}" if visit.here else "sign-in")
    response = await visit.show("problem", 401, code=401, message=visit.say("not_signed_in"))
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


async def _problem(visit: Visit, error: ReachError) -> Response:
    status = _status_of(error)
    response = await visit.show("problem", status, code=status, message=str(error))
    if isinstance(error, Overloaded):
        response.headers["Retry-After"] = str(error.retry_after)
    return response


def _status_of(error: ReachError) -> int:
    if isinstance(error, Refused):
        return error.status
    if isinstance(error, Overloaded):
        return 429
    return 503 if isinstance(error, StoreError) else status_for(error)
