from reachnet_cli.options import Json
from reachnet_cli.terminal import show, show_json, tell


def console(as_json: Json = False) -> None:
    """Print a one-time link that signs your token in to the web console."""
    from reachnet.errors import RunError
    from reachnet.home import COORDINATOR, Home
    from reachnet.identity.signins import LINK_SECONDS, LINKS_PATH, SignInLink
    from reachnet_cli.launcher.leasing import running_network
    from reachnet_cli.network import connected

    home = Home.locate()
    network = running_network(home)
    if not home.address(COORDINATOR) or (network and network.temporary):
        raise RunError("The console needs a network that keeps running. Start one with `reach up`.")
    link = connected(home, lambda connection: connection.operate("POST", LINKS_PATH, SignInLink))
    if as_json:
        return show_json(link.model_dump(mode="json"))
    show(link.url)
    return tell(f"It works once, within {LINK_SECONDS // 60} minutes.")
