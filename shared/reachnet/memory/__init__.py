"""What the network remembers of each user: the store, recall, and the rules from feedback."""
