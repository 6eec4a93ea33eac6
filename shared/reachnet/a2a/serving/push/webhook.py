"""A caller's webhook, and what is posted to it in its own version of A2A."""

import json
from dataclasses import dataclass, replace

from a2a.compat.v0_3.conversions import to_compat_task
from a2a.types import StreamResponse, Task, TaskPushNotificationConfig
from a2a.utils.constants import PROTOCOL_VERSION_0_3
from a2a.utils.proto_utils import to_stream_response
from google.protobuf.json_format import MessageToDict

from reachnet.a2a.serving.events import events_of
from reachnet.a2a.tasks import is_settled
from reachnet.contracts.base import sha256


@dataclass(frozen=True)
class Webhook:
    config: TaskPushNotificationConfig
    version: str
    """That of the request that configured it."""

    def of_task(self, task_id: str) -> "Webhook":
        """With an id that repeats when the request does, so that a retry adds no second webhook."""
        config = self._copy()
        config.task_id = task_id
        config.id = config.id or (task_id if self._is_old else sha256(config.url)[:32])
        return replace(self, config=config)

    @property
    def shown(self) -> TaskPushNotificationConfig:
        """Credentials are never given back."""
        config = self._copy()
        if config.HasField("authentication"):
            config.authentication.ClearField("credentials")
        return config

    @property
    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json" if self._is_old else "application/a2a+json"}
        if self.config.token:
            headers["X-A2A-Notification-Token"] = self.config.token
        if (authentication := self.config.authentication).credentials:
            headers["Authorization"] = f"{authentication.scheme} {authentication.credentials}"
        return headers

    def events(self, task: Task) -> list[StreamResponse]:
        """What tells of the state that the task has just entered."""
        is_new = len(task.history) == 1 and not is_settled(task)
        if not (self._is_old or is_new):
            return [to_stream_response(event) for event in events_of(task)]
        whole = StreamResponse(task=task)
        # The caller has it already, and it may hold large files.
        whole.task.ClearField("history")
        return [whole]

    def body(self, event: StreamResponse) -> bytes:
        if self._is_old:
            task = to_compat_task(event.task)
            return task.model_dump_json(by_alias=True, exclude_none=True).encode()
        return json.dumps(MessageToDict(event), ensure_ascii=False).encode()

    @property
    def _is_old(self) -> bool:
        return self.version == PROTOCOL_VERSION_0_3

    def _copy(self) -> TaskPushNotificationConfig:
        return TaskPushNotificationConfig.FromString(self.config.SerializeToString())
