"""Push notifications: a task's changes, posted to its caller's webhooks from a durable outbox."""
