"""The web console. Only `door` is imported before somebody opens it."""
