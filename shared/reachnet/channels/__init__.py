"""Channels: the ways out of the network, each a dangerous node."""
