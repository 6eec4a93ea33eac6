"""`GET /metrics`, which every process serves."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from reachnet.a2a.serving.guarded import guarded_route
from reachnet.telemetry.metrics import Metrics


def metrics_route(metrics: Metrics) -> Route:
    async def scrape(_: Request) -> Response:
        from reachnet.telemetry.prometheus import MEDIA_TYPE, exposition

        return Response(exposition(metrics), media_type=MEDIA_TYPE)

    return guarded_route("GET", "/metrics", "admin", scrape)
