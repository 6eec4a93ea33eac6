"""Keeps libraries from importing what they can do without, and we never use through them.

Only our own programs do this. One that imports `reachnet` may use all of those libraries.
"""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

_DECLINED = {
    # Command lines, which load rich, click and pygments.
    "httpx._main": "httpx",
    "httpx2._main": "httpx2",
    # We give the SDK clients of httpx, routes of Starlette and stores of our own, and no gRPC.
    "httpx2": "a2a.utils._httpx_compat",
    "fastapi": "a2a",
    "grpc": "a2a",
    "a2a.server.cluster.database_event_stream": "a2a",
    "a2a.server.tasks.database_task_store": "a2a",
    "a2a.server.tasks.database_push_notification_config_store": "a2a",
    # Its own tracing is off, and it has this only for an annotation.
    "opentelemetry": "a2a.utils.telemetry",
    "starlette": "a2a.utils.proto_utils",
    # Everything runs on asyncio.
    "trio": "httpcore",
}
"""Each of these is imported by that package or module within a `try`. Any other may import it."""

_STAND_INS = {"uvicorn.main": "uvicorn_main.py"}
"""Files of `stand_ins`, for modules that their packages import whether they are used or not."""
if sys.version_info < (3, 13):
    _STAND_INS["a2a.utils._async_queue_compat"] = "sdk_queues.py"


class _Trimming:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name in _DECLINED and f"{_importer()}.".startswith(f"{_DECLINED[name]}."):
            raise ModuleNotFoundError(f"{name} is not used here", name=name)
        if file := _STAND_INS.get(name):
            return spec_from_file_location(name, Path(__file__).with_name("stand_ins") / file)
        return None


def trim_imports() -> None:
    # To look for them, pydantic reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    sys.meta_path.insert(0, _Trimming())


@contextmanager
def importing_for_good() -> Iterator[None]:
    """For a server's libraries, which the collector need never look through.

    Models that are defined meanwhile build their validators on first use, as contracts do. The SDK
    defines dozens for A2A 0.3, and no table's is ever used.
    """
    gc.disable()
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True
    try:
        yield
    finally:
        del BaseModel.model_config["defer_build"]
        gc.freeze()
        gc.enable()


def _importer() -> str:
    frame = sys._getframe(2)
    while frame.f_back and frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return str(frame.f_globals.get("__name__"))
