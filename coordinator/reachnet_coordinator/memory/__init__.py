"""The coordinator's use of memory: what shapes a goal, what is kept of it, and the routes."""
