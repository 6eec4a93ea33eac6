import pytest

from reachnet.errors import UsageError
from reachnet.home import Home
from reachnet_cli.auditing import StoredLog


def test_a_home_without_stores_has_no_log_to_call_intact(tmp_path):
    with pytest.raises(UsageError, match=r"no audit log in .* REACH_DATABASE_URL"):
        StoredLog(Home(tmp_path)).verify()
