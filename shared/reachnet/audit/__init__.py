"""The audit log: what is recorded, and how it is streamed, read, verified and pruned."""
