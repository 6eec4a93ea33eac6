from contextlib import closing

from reachnet.files import Lock, is_owned
from reachnet_cli.launcher.leasing import take_over
from reachnet_cli.launcher.locks import leases_path, network_path


def test_up_does_not_wait_for_a_command_that_outlived_its_network(home):
    with closing(Lock(leases_path(home))) as waiting_command:
        assert waiting_command.share()
        with closing(take_over(home)):
            assert is_owned(network_path(home))
