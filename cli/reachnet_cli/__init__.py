"""The `reach` command and the process launcher."""

import atexit
import gc
import os

# NumPy reads this once, at import. In a process that multiplies on several threads and starts
# skills, OpenBLAS's own threads can wait for each other for ever. Our products are small.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

# At the usual 700, collecting what imports allocate takes a sixth of a start.
gc.set_threshold(10_000)
# Nor is it worth collecting all that as the process ends.
atexit.register(gc.freeze)
