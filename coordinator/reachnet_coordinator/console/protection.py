"""What keeps other sites, and other people's text, from acting in the console's name."""

import hmac
from urllib.parse import quote

from starlette.datastructures import Headers
from starlette.responses import Response

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def form_token(secret: str) -> str:
    """What each form carries. Only a page that was sent this browser's secret can know it."""
    return hmac.new(secret.encode(), b"form", "sha256").hexdigest()


def is_from_elsewhere(headers: Headers) -> bool:
    """Another port of this host counts, though a cookie's SameSite would let it in."""
    return headers.get("sec-fetch-site", "none") not in ("none", "same-origin")


def is_own_form(headers: Headers, offered: str, secret: str) -> bool:
    is_right = hmac.compare_digest(offered.encode(), form_token(secret).encode())
    return bool(secret) and is_right and not is_from_elsewhere(headers)


def download(name: str, content: bytes) -> Response:
    """Saved, never shown. Were a browser to show it, it would be in no origin and run nothing."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    return Response(content, media_type="application/octet-stream", headers=headers)
