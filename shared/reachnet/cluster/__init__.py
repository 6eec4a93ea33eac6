"""What makes one network of processes that share a PostgreSQL database and no disk."""
