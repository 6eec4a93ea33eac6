"""What the coordinator records of a goal, who may read it, and its replay."""
