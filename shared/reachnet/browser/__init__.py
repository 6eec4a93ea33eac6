"""Chromium as a node. Driving it needs the `browser` extra; reading its settings does not."""
