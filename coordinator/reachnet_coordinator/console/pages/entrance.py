"""Signing in and out, the choice of language, and the static files."""

from starlette.responses import Response

from reachnet.identity.authenticating import Unauthenticated
from reachnet.identity.signins import SESSION_SECONDS
from reachnet.identity.tokens import hash_token
from reachnet_coordinator.console.protection import is_from_elsewhere
from reachnet_coordinator.console.rendering import MEDIA_TYPES, assets, preferred_language
from reachnet_coordinator.console.visit import LANGUAGE_COOKIE, Visit

_YEAR = 365 * 86400


async def asset(visit: Visit) -> Response:
    name = visit.named("name")
    if name not in assets():
        raise visit.refuse(404, "no_page")
    # Pages ask for each by a hash of them all.
    headers = {"Cache-Control": f"public, max-age={_YEAR}, immutable"}
    return Response(assets()[name], 200, headers, MEDIA_TYPES[name.rpartition(".")[2]])


async def choose_language(visit: Visit) -> Response:
    language = preferred_language(visit.asked("to"))
    return visit.keep(visit.go(visit.back), LANGUAGE_COOKIE, language, _YEAR)


async def arrive(visit: Visit) -> Response:
    """A link signs in at once, unless another site or a prefetch follows it: then a button does."""
    code, request = visit.asked("code"), visit.request
    is_meant = request.method == "GET" and "sec-purpose" not in request.headers
    if code and is_meant and not is_from_elsewhere(request.headers):
        return await _redeem(visit, code)
    return await visit.show("sign-in", code=code)


async def sign_in(visit: Visit) -> Response:
    if code := visit.typed("code"):
        return await _redeem(visit, code)
    return await _admit(visit, hash_token(visit.typed("token")))


async def sign_out(visit: Visit) -> Response:
    await visit.backstage.sign_ins.end(visit.secret)
    return visit.keep(visit.go("sign-in"), visit.cookie, "", 0)


async def _redeem(visit: Visit, code: str) -> Response:
    sign_ins = visit.backstage.sign_ins
    if token_hash := await sign_ins.redeem(code):
        return await _admit(visit, token_hash)
    if await sign_ins.token_of(visit.secret):  # Whoever opens their own link again loses nothing.
        return visit.go("")
    return await _turn_away(visit, "link_spent")


async def _admit(visit: Visit, token_hash: str) -> Response:
    sign_ins, audit = visit.backstage.sign_ins, visit.backstage.runtime.audit
    try:
        caller = await visit.gate.authenticator.holder(token_hash)
    except Unauthenticated:
        return await _turn_away(visit, "token_wrong")
    await audit.record("sign_in", "tokens", user=caller.user, id=caller.token_id or None)
    await sign_ins.end(visit.secret)
    session = await sign_ins.begin(token_hash)
    return visit.keep(visit.go(visit.back), visit.cookie, session, SESSION_SECONDS)


async def _turn_away(visit: Visit, why: str) -> Response:
    visit.refusal = visit.refuse(401, why)
    return await visit.show("sign-in", code="")
