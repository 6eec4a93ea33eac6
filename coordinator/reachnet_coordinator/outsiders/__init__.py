"""Third parties in a report: what they may see, and what they are told in words."""
