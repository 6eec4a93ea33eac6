"""A health check for a container: exits 0 if every process of this home answers."""

import ssl
import sys
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from reachnet.home import Home

_SECONDS = 5


def _answers(url: str) -> bool:
    # It is this home's own process, and is sent nothing, so its certificate need not be checked.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    scheme, address = urlsplit(url)[:2]
    connection = (
        HTTPSConnection(address, timeout=_SECONDS, context=context)
        if scheme == "https"
        else HTTPConnection(address, timeout=_SECONDS)
    )
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


def main() -> None:
    if not (addresses := Home.locate().own_addresses()):
        sys.exit("Nothing runs on this home.")
    if silent := [name for name, url in addresses.items() if not _answers(url)]:
        sys.exit(f"Not answering: {', '.join(silent)}.")


if __name__ == "__main__":
    main()
