"""Light modules that `imports` loads in place of heavy ones of libraries."""
