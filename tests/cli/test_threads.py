import subprocess
import sys

PRODUCT = """
import reachnet_cli, numpy, psutil
numpy.ones((600, 600)) @ numpy.ones((600, 600))
print(psutil.Process().num_threads())
"""


def test_a_matrix_product_starts_no_thread_that_could_hang_a_server(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")

    assert subprocess.check_output([sys.executable, "-c", PRODUCT], text=True) == "1\n"
