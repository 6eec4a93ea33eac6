"""A task's changes as the events that both streams and webhooks carry."""

from a2a.types import Task, TaskArtifactUpdateEvent, TaskStatus, TaskStatusUpdateEvent


def status_event(task: Task, status: TaskStatus) -> TaskStatusUpdateEvent:
    return TaskStatusUpdateEvent(task_id=task.id, context_id=task.context_id, status=status)


def events_of(task: Task) -> list[TaskArtifactUpdateEvent | TaskStatusUpdateEvent]:
    """Artifacts come first, since a reader may stop at the status."""
    artifacts = [
        TaskArtifactUpdateEvent(
            task_id=task.id, context_id=task.context_id, artifact=artifact, last_chunk=True
        )
        for artifact in task.artifacts
    ]
    return [*artifacts, status_event(task, task.status)]
