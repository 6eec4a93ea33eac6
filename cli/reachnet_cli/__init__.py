"""The `reach` command and the process launcher."""

import os

# NumPy reads this once, at import. In a process that multiplies on several threads and starts
# skills, OpenBLAS's own threads can wait for each other for ever. Our products are small.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
