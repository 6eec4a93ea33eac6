"""HTTP routes beside A2A, each behind a scope."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from reachnet.a2a.serving.gate import refusal
from reachnet.contracts.base import explain
from reachnet.errors import ReachError, UsageError
from reachnet.identity.caller import Scope

ModelT = TypeVar("ModelT", bound=BaseModel)


def guarded_route(
    method: str, path: str, scope: Scope, answer: Callable[[Request], Awaitable[object]]
) -> Route:
    """A route that replies with `answer`'s models as JSON, and with our errors as refusals."""

    async def endpoint(request: Request) -> Response:
        if not request.auth.may(scope):
            return refusal(403, f"This needs a token with the scope {scope}.")
        try:
            return Response(to_json(await answer(request)), media_type="application/json")
        except ReachError as error:
            return refusal(400 if isinstance(error, UsageError) else 409, str(error))

    return Route(path, endpoint, methods=[method])


async def read_body(request: Request, model: type[ModelT]) -> ModelT:
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        raise UsageError(f"The body is not a {model.__name__}: {explain(error)}.") from error
