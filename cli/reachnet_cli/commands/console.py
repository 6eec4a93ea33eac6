from reachnet_cli.options import Json
from reachnet_cli.terminal import show, show_json, tell


def console(as_json: Json = False) -> None:
    """Print a one-time link that signs your token in to the web console."""
    from reachnet.errors import RunError
    from reachnet.home import COORDINATOR, Home
    from reachnet.identity.signins import LINK_SECONDS, LINKS_PATH, SignInLink
    from reachnet_cli.launcher.locks import running_network
    from reachnet_cli.network import connected
    from reachnet_cli.remote import stated_remote

    home, remote = Home.locate(), stated_remote()
    is_temporary = (network := running_network(home)) and network.temporary
    if not remote and (is_temporary or not home.address(COORDINATOR)):
        raise RunError("The console needs a network that keeps running. Start one with `reach up`.")
    link = connected(home, lambda to: to.operate("POST", LINKS_PATH, SignInLink), remote)
    if as_json:
        return show_json(link.model_dump(mode="json"))
    show(link.url)
    return tell(f"It works once, within {LINK_SECONDS // 60} minutes.")
