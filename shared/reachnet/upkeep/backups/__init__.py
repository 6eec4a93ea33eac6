"""One archive of a running network, and the way back to it."""
