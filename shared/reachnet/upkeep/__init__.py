"""Keeping a network in order: retention, backup and restore."""
