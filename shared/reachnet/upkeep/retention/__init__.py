"""Removes what is old and no longer needed."""
