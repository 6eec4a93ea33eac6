"""What channels send to: a real SMTP server, and robots that enforce their services' rules."""

import base64
import hmac
import json
import ssl
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.command import free_ports

SECRET = "SECsigning-secret"
HANG_UP = "hang up"


class Mailbox:
    """`replies` are given to the next messages, in place of taking them."""

    def __init__(self) -> None:
        self.port = free_ports(1)
        self.messages: list = []
        self.envelopes: list = []
        self.replies: list[str] = []

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        reply = self.replies.pop(0) if self.replies else "250 OK"
        if reply in ("250 OK", HANG_UP):
            self.envelopes.append(envelope)
            self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        if reply == HANG_UP:
            server.transport.abort()
        return reply


@contextmanager
def mail_server(
    tls: ssl.SSLContext | None = None, starttls: bool = True, **options: object
) -> Iterator[Mailbox]:
    def authenticate(server, session, envelope, mechanism, given):
        is_right = (given.login, given.password) == (b"reach", SECRET.encode())
        return AuthResult(success=is_right, handled=False)

    if tls and starttls:
        options |= {"tls_context": tls, "require_starttls": True, "auth_required": True}
    elif tls:
        options |= {"ssl_context": tls, "auth_require_tls": False}
    box = Mailbox()
    controller = Controller(
        box, "127.0.0.1", box.port, ready_timeout=60, authenticator=authenticate, **options
    )
    controller.start()
    try:
        yield box
    finally:
        controller.stop()


class Robots(ThreadingHTTPServer):
    """Every kind, under /KIND/send. `faults` are the answers to the next requests, or None."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Robot)
        self.taken: list[dict] = []
        self.uploads: list[tuple[str, bytes]] = []
        self.faults: list = []
        self.keyword = ""
        self.requests = 0

    def url(self, kind: str) -> str:
        return f"http://127.0.0.1:{self.server_port}/{kind}/send?key=hidden-part"

    @property
    def texts(self) -> list[str]:
        said = (each for each in self.taken if "file" not in each)
        return [
            e["blocks"][0]["text"]["text"] if "blocks" in e else e["text"]["content"] for e in said
        ]


class _Robot(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        address, server = urlsplit(self.path), self.server
        self.query = dict(parse_qsl(address.query))
        server.requests += 1
        fault = server.faults.pop(0) if server.faults else None
        kind = "upload" if address.path.endswith("upload_media") else address.path.split("/")[1]
        status, reply = fault if isinstance(fault, tuple) else getattr(self, f"_{kind}")()
        if fault == HANG_UP:
            return
        body = reply.encode() if isinstance(reply, str) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _take(self, reply):
        self.server.taken.append(json.loads(self.body))
        return 200, reply

    def _webhook(self):
        stamp = self.headers["X-Reach-Timestamp"]
        digest = hmac.digest(SECRET.encode(), f"{stamp}.".encode() + self.body, "sha256")
        is_signed = self.headers["X-Reach-Signature"] == f"sha256={digest.hex()}"
        is_keyed = self.headers["Idempotency-Key"] == json.loads(self.body)["id"]
        return self._take("") if is_signed and is_keyed else (401, "")

    def _slack(self):
        blocks = json.loads(self.body)["blocks"]
        fits = len(blocks) <= 50 and all(0 < len(b["text"]["text"]) <= 3000 for b in blocks)
        return self._take("ok") if fits else (400, "invalid_blocks")

    def _dingtalk(self):
        stamp, text = self.query.get("timestamp", "0"), json.loads(self.body)["text"]["content"]
        digest = hmac.digest(SECRET.encode(), f"{stamp}\n{SECRET}".encode(), "sha256")
        is_signed = self.query.get("sign") == base64.b64encode(digest).decode()
        is_fresh = abs(int(stamp) / 1000 - time.time()) < 3600
        if not (is_signed and is_fresh and self.server.keyword in text):
            return 200, {"errcode": 310000}
        return self._within(len(self.body) <= 20_000, 460101, 410100)

    def _wecom(self):
        text = json.loads(self.body).get("text", {}).get("content", "")
        return self._within(len(text.encode()) <= 2048, 40058, 45009)

    def _within(self, fits: bool, too_long: int, too_often: int):
        code = too_long if not fits else too_often if len(self.server.taken) >= 20 else 0
        return (200, {"errcode": code}) if code else self._take({"errcode": 0})

    def _upload(self):
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        [part] = message_from_bytes(head + self.body, policy=policy.default).iter_parts()
        content = part.get_payload(decode=True)
        if self.query != {"key": "hidden-part", "type": "file"} or len(content) <= 5:
            return 200, {"errcode": 40006}
        self.server.uploads.append((part.get_filename(), content))
        return 200, {"errcode": 0, "media_id": f"media-{len(self.server.uploads)}"}

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def robots() -> Iterator[Robots]:
    with Robots() as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def git(repository: Path, *words: str) -> str:
    identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
    command = ["git", *identity, "-c", "core.quotePath=false", "-C", repository, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.rstrip()
