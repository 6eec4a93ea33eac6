"""Agent-Reach beside its peers, in one run."""
