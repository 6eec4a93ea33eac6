"""Counts what is lost or done twice while a network is killed, frozen and cut off."""
