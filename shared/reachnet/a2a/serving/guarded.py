"""Puts each route behind a scope."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from typing import TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from starlette import types as asgi
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from reachnet.a2a.serving.gate import Entrance, refusal
from reachnet.contracts.base import Contract, explain
from reachnet.errors import ReachError, UsageError
from reachnet.identity.caller import Scope

ANY_SCOPE: tuple[Scope, ...] = get_args(Scope)

ModelT = TypeVar("ModelT", bound=BaseModel)


class Forbidden(UsageError):
    """The caller's token allows the route, but not this use of it."""


class Missing(UsageError):
    """It does not exist, or is another user's. The two must look the same."""


_STATUSES = ((Forbidden, 403), (Missing, 404), (UsageError, 400), (ReachError, 409))


def status_for(error: ReachError) -> int:
    return next(status for kind, status in _STATUSES if isinstance(error, kind))


class Guard:
    """Lets through a caller with any of the scopes."""

    def __init__(self, app: asgi.ASGIApp, scopes: Scope | tuple[Scope, ...]) -> None:
        self.scopes = (scopes,) if isinstance(scopes, str) else scopes
        self._app = app

    async def __call__(self, scope: asgi.Scope, receive: asgi.Receive, send: asgi.Send) -> None:
        if any(map(scope["auth"].may, self.scopes)):
            return await self._app(scope, receive, send)
        message = f"This needs a token with the scope {' or '.join(self.scopes)}."
        return await refusal(403, message)(scope, receive, send)


def guarded(routes: Iterable[BaseRoute], scope: Scope) -> list[BaseRoute]:
    """The routes, with those that state no scope of their own put behind this one."""
    routes = list(routes)
    for route in routes:
        if isinstance(route, Entrance):
            continue
        # Routes, mounts and hosts all hand a request to their `app`.
        if not isinstance(app := vars(route)["app"], Guard):
            vars(route)["app"] = Guard(app, scope)
    return routes


class Listed(Contract):
    method: str
    path: str
    scopes: tuple[Scope, ...]
    """Any one will do. With none, the route is public."""


def listed(routes: Iterable[BaseRoute], under: str = "") -> Iterator[Listed]:
    for route in routes:
        path = under + getattr(route, "path", "")
        if inner := getattr(route, "routes", None):
            yield from listed(inner, path)
            continue
        scopes = getattr(vars(route)["app"], "scopes", ())
        for method in sorted((getattr(route, "methods", None) or {"GET"}) - {"HEAD"}):
            yield Listed(method=method, path=path, scopes=scopes)


def guarded_route(
    method: str,
    path: str,
    scope: Scope | tuple[Scope, ...],
    answer: Callable[[Request], Awaitable[object]],
) -> Route:
    """A route that replies with `answer`'s models as JSON, and with our errors as refusals."""

    async def endpoint(request: Request) -> Response:
        try:
            answered = await answer(request)
        except ReachError as error:
            return refusal(status_for(error), str(error))
        if isinstance(answered, Response):
            return answered
        return Response(to_json(answered), media_type="application/json")

    route = Route(path, endpoint, methods=[method])
    route.app = Guard(route.app, scope)
    return route


async def read_body(request: Request, model: type[ModelT]) -> ModelT:
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        raise UsageError(f"The body is not a {model.__name__}: {explain(error)}.") from error
