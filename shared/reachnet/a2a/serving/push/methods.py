"""The A2A methods that configure a task's webhooks. Only the task's own caller may use them."""

from a2a.server.context import ServerCallContext
from a2a.types import (
    DeleteTaskPushNotificationConfigRequest,
    GetTaskPushNotificationConfigRequest,
    ListTaskPushNotificationConfigsRequest,
    ListTaskPushNotificationConfigsResponse,
    TaskPushNotificationConfig,
)
from a2a.utils.errors import TaskNotFoundError

from reachnet.a2a.serving.calls import caller_of, version_of, wire_errors
from reachnet.a2a.serving.lifecycle import Lifecycle
from reachnet.a2a.serving.push.vetting import vet
from reachnet.a2a.serving.push.webhook import Webhook


class PushMethods:
    def __init__(self, lifecycle: Lifecycle) -> None:
        self._lifecycle = lifecycle

    async def on_create_task_push_notification_config(
        self, params: TaskPushNotificationConfig, context: ServerCallContext
    ) -> TaskPushNotificationConfig:
        with wire_errors():
            await self._lifecycle.find(params.task_id, caller_of(context))
            webhook = (await self._vetted(params, context)).of_task(params.task_id)
            await self._lifecycle.watch(webhook, caller_of(context))
            return webhook.shown

    async def on_get_task_push_notification_config(
        self, params: GetTaskPushNotificationConfigRequest, context: ServerCallContext
    ) -> TaskPushNotificationConfig:
        with wire_errors():
            for config in await self._configs(params.task_id, context):
                if config.id == params.id:
                    return config
            raise TaskNotFoundError("The task has no webhook with that id.")

    async def on_list_task_push_notification_configs(
        self, params: ListTaskPushNotificationConfigsRequest, context: ServerCallContext
    ) -> ListTaskPushNotificationConfigsResponse:
        with wire_errors():
            configs = await self._configs(params.task_id, context)
            left = [config for config in configs if config.id > params.page_token]
            page = left[: params.page_size] if params.page_size > 0 else left
            token = page[-1].id if len(page) < len(left) else ""
            return ListTaskPushNotificationConfigsResponse(configs=page, next_page_token=token)

    async def on_delete_task_push_notification_config(
        self, params: DeleteTaskPushNotificationConfigRequest, context: ServerCallContext
    ) -> None:
        with wire_errors():
            await self._lifecycle.find(params.task_id, caller_of(context))
            await self._lifecycle.store.outbox.remove(params.task_id, params.id)

    async def _configs(
        self, task_id: str, context: ServerCallContext
    ) -> list[TaskPushNotificationConfig]:
        await self._lifecycle.find(task_id, caller_of(context))
        webhooks = await self._lifecycle.store.outbox.webhooks(task_id)
        return sorted((webhook.shown for webhook in webhooks), key=lambda config: config.id)

    async def _vetted(
        self, config: TaskPushNotificationConfig, context: ServerCallContext
    ) -> Webhook:
        await vet(config, self._lifecycle.push_policy)
        return Webhook(config, version_of(context))
