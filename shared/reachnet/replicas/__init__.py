"""What lets several processes of one agent share its store."""
