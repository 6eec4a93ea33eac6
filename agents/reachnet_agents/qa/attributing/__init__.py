"""Reads the plain text of a writer that knows nothing of our contracts as a draft."""
