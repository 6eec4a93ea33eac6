"""Keeps libraries from importing what they can do without, and we never use through them.

Only our own programs do this. One that imports `reachnet` may use all of those libraries.
"""

import sys

_DECLINED = {
    # Command lines, which load rich, click and pygments.
    "httpx._main": "httpx",
    "httpx2._main": "httpx2",
    # We give the SDK clients of httpx, routes of Starlette and stores of our own, and no gRPC.
    "httpx2": "a2a",
    "fastapi": "a2a",
    "grpc": "a2a",
    "a2a.server.tasks.database_task_store": "a2a",
    "a2a.server.tasks.database_push_notification_config_store": "a2a",
    # Everything runs on asyncio.
    "trio": "httpcore",
}
"""Each of these is imported by that package within a `try`. Any other may import it."""


class _Declining:
    def find_spec(self, name: str, *_: object) -> None:
        if name in _DECLINED and _DECLINED[name] == _importing_package():
            raise ModuleNotFoundError(f"{name} is not used here", name=name)


def trim_imports() -> None:
    sys.meta_path.insert(0, _Declining())


def _importing_package() -> str:
    frame = sys._getframe(2)
    while frame.f_back and frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return str(frame.f_globals.get("__name__")).partition(".")[0]
