"""Traces, metrics and logs. None holds a user's text, and none leaves the machine unasked."""
