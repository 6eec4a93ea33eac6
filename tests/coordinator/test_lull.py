import threading

import pytest
from dbos import _workflow_commands
from sqlalchemy import create_engine

from reachnet_coordinator.lull import Lull

# Python names a thread after its function.
POLLERS = ["Thread-1 (queue_thread)", _workflow_commands.BACKGROUND_JOBS_THREAD_NAME]


@pytest.mark.parametrize("name", POLLERS)
def test_polling_waits_for_a_goal_and_holds_no_connection_meanwhile(name, tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path}/a.db", pool_size=1, max_overflow=0)
    lull = Lull(engine)
    with lull.broken(), lull.broken():
        pass
    poller = threading.Thread(target=lambda: engine.connect().close(), name=name)
    poller.start()
    poller.join(0.05)

    engine.connect().close()
    assert poller.is_alive()
    with lull.broken():
        poller.join(10)
    assert not poller.is_alive()
    engine.dispose()
