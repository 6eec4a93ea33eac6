"""Serves one agent on one socket."""

import asyncio
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from email.utils import formatdate
from functools import lru_cache

import uvicorn
from a2a.server.routes import create_jsonrpc_routes, create_rest_routes
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import BaseRoute, Route
from uvicorn.server import ServerState

from reachnet.a2a.agent import Agent
from reachnet.a2a.serving.binary import binary_route
from reachnet.a2a.serving.calls import CallReader
from reachnet.a2a.serving.discovery import card_routes
from reachnet.a2a.serving.gate import HEALTH_PATH, Gate
from reachnet.a2a.serving.guarded import ANY_SCOPE, guarded, guarded_route, listed
from reachnet.a2a.serving.handler import Handler
from reachnet.a2a.serving.intake import Intake
from reachnet.a2a.serving.lifecycle import Lifecycle
from reachnet.a2a.serving.waiting import waiting_route
from reachnet.replicas.presence import serving
from reachnet.telemetry.route import metrics_route

DRAIN_SECONDS = 2.0
_LEAVE_SECONDS = 2.0


async def serve(
    agent: Agent,
    listener: socket.socket,
    stop: asyncio.Event,
    ready: Callable[[], None] = lambda: None,
) -> None:
    """Resume the agent's unfinished tasks, and take requests until `stop` is set."""
    runtime, lifecycle = agent.runtime, Lifecycle(agent)
    exposure = runtime.settings.server
    app = _build_app(agent, lifecycle, exposure.advertised(runtime.name, listener))
    tls = exposure.tls_context()
    config = uvicorn.Config(
        Intake(app, runtime.settings.limits),
        ssl_context_factory=(lambda *_: tls) if tls else None,
        http="httptools",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        # Longer than a client's, so that a connection is never closed just as it is reused.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=int(DRAIN_SECONDS),
    )
    await runtime.lease.take()
    await agent.start()
    await lifecycle.start()
    server = _Server(config, stop, lifecycle.stop_adopting)
    with serving(runtime.home, runtime.name):
        ready()
        try:
            await server.serve([listener])
        finally:
            await lifecycle.drain(DRAIN_SECONDS)
            await runtime.lease.give_up(_LEAVE_SECONDS)
            await agent.stop()


def _build_app(agent: Agent, lifecycle: Lifecycle, url: str) -> Gate:
    async def health(_: Request) -> JSONResponse:
        return JSONResponse({"status": "ok", "name": agent.runtime.name})

    async def nodes(_: Request) -> object:
        return list(agent.runtime.executor.statistics.values())

    async def caller(request: Request) -> object:
        return request.auth

    async def list_routes(_: Request) -> object:
        return list(listed(routes))

    handler, reader = Handler(lifecycle), CallReader()
    routes: list[BaseRoute] = [
        *guarded(create_jsonrpc_routes(handler, "/", reader, enable_v0_3_compat=True), "submit"),
        binary_route(handler, reader),
        *card_routes(agent, url),
        Route(HEALTH_PATH, health),
        guarded_route("GET", "/nodes", "admin", nodes),
        metrics_route(agent.runtime.audit.metrics),
        guarded_route("GET", "/caller", ANY_SCOPE, caller),
        guarded_route("GET", "/routes", "admin", list_routes),
        waiting_route(agent.runtime.database),
        *guarded(agent.routes(), "admin"),
        *guarded(create_rest_routes(handler, reader, enable_v0_3_compat=True), "submit"),
    ]
    return Gate(Starlette(routes=routes), agent.runtime)


@lru_cache(1)
def _dated(second: int) -> list[tuple[bytes, bytes]]:
    return [(b"date", formatdate(second, usegmt=True).encode())]


class _State(ServerState):
    """Dates each reply when it is asked for, where uvicorn would wake up to keep the date fresh."""

    @property
    def default_headers(self) -> list[tuple[bytes, bytes]]:
        return _dated(int(time.time()))

    @default_headers.setter
    def default_headers(self, _: list[tuple[bytes, bytes]]) -> None:
        pass


class _Server(uvicorn.Server):
    """Stops on an event. Signals belong to whoever owns the process."""

    def __init__(
        self, config: uvicorn.Config, stop: asyncio.Event, stopping: Callable[[], None]
    ) -> None:
        super().__init__(config)
        self.server_state = _State()
        self._stopping = stopping
        self._stop = stop

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def main_loop(self) -> None:
        await self._stop.wait()
        self._stopping()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self.server_state.connections or self.server_state.tasks:
            return await super().shutdown(sockets)
        # uvicorn would pause for them even when there are none.
        for server in self.servers:
            server.close()
        for listener in sockets or ():
            listener.close()
        return None
