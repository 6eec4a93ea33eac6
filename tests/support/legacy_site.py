"""An order system in the style of 2003: frames, layout tables, alerts, GBK and a login."""

import secrets
import threading
from contextlib import suppress
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import parse_qsl, urlsplit

PASSWORDS = {"clerk": "correct horse 7", "alice": "alice's own pass"}
REDESIGNED_BUTTON = (200 + 350, 320)
"""Where the button that cancels is in the window, once the layout has changed."""

_SIGN_IN = """<form method=post action=/login><table><tr><td>用户<td><input name=user>
<tr><td>密码<td><input type=password name=password></table><input type=submit value=登录></form>"""
_FRAMES = """<frameset cols="200,*" border=0><frame name=menu src=/menu>
<frame name=main src=/welcome></frameset>"""
_SEARCH = """<form action=/orders><input name=customer><select name=region>
<option value="">全部<option value=e>华东<option value=n>华北</select>
<input type=checkbox name=open><input type=submit value=查询></form>"""
_CANCEL = """<form method=post action=/cancel onsubmit="return confirm('确定取消订单吗?')">
<input type=hidden name=order value="{order}"><input name=reason>{button}</form>"""
_BUTTON = "<input type=submit id=cancel value=取消订单>"
_NEW_BUTTON = """<button style="position:absolute;left:300px;top:300px;width:100px;height:40px"
>撤销</button>"""
_ORDERS = [("A-1", "张三", "e"), ("A-2", "李四", "n"), ("A-3", "张三", "n")]


class LegacySite(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.is_redesigned = False
        self.sessions: dict[str, str] = {}
        self.sign_ins: list[str] = []
        self.cancelled: list[dict[str, str]] = []
        self.requests: list[str] = []
        self.pages: dict[str, str | tuple[int, dict[str, str], str]] = {}
        """More pages, which need no login."""

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def login(self, **more: object) -> dict:
        steps = [
            {"open": f"{self.url}/login"},
            {"fill": "[name=user]", "text": "${ERP_USER}"},
            {"fill": "[name=password]", "text": "${ERP_PASSWORD}"},
            {"click": "[type=submit]"},
        ]
        return {"steps": steps, **more}

    def answer(self, method: str, path: str, form: dict[str, str], session: str):
        user = self.sessions.get(session)
        if path in self.pages:
            return self.pages[path]
        if (method, path) == ("POST", "/login"):
            return self._sign_in(form)
        if path == "/login":
            return _SIGN_IN
        if user is None:
            return 302, {"Location": "/login"}, ""
        if (method, path) == ("POST", "/cancel"):
            self.cancelled.append(form)
            return f"<script>alert('操作成功')</script><p id=done>订单 {form['order']} 已取消"
        button = _NEW_BUTTON if self.is_redesigned else _BUTTON
        return {
            "/": _FRAMES,
            "/menu": "<a href=/search target=main>订单查询</a>",
            "/welcome": f"<script>alert('系统今晚维护')</script><p id=who>欢迎 {user}",
            "/profile": f"<p id=who>{user}<p id=hint>{PASSWORDS[user]}",
            "/search": _SEARCH,
            "/orders": _orders(form),
            "/order": _CANCEL.format(order=form.get("id"), button=button),
        }.get(path, (404, {}, "no such page"))

    def _sign_in(self, form: dict[str, str]):
        self.sign_ins.append(form["user"])
        if PASSWORDS.get(form["user"]) != form["password"]:
            return f"<script>alert('密码 {form['password']} 错误')</script>{_SIGN_IN}"
        self.sessions[session := secrets.token_hex(8)] = form["user"]
        return 302, {"Location": "/profile", "Set-Cookie": f"SID={session}; HttpOnly"}, ""


def _orders(form: dict[str, str]) -> str:
    rows = "".join(
        f"<tr><td><a href=/order?id={order}>{order}</a><td>{customer}&nbsp;"
        for order, customer, region in _ORDERS
        if form.get("customer") in (None, customer) and form.get("region") in (None, region)
    )
    return (
        f"<table><tr><td><table id=orders><tr><td><b>订单</b><td><b>客户</b>{rows}</table></table>"
    )


class _Handler(BaseHTTPRequestHandler):
    server: LegacySite

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode("latin-1")
        form = dict(parse_qsl(sent or address.query, encoding="gbk"))
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("SID")
        self.server.requests.append(f"{self.command} {address.path}")
        reply = self.server.answer(self.command, address.path, form, cookie.value if cookie else "")
        status, headers, text = (200, {}, reply) if isinstance(reply, str) else reply
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", **headers}.items():
            self.send_header(name, value)
        declared = "" if "Content-Type" in headers else "<meta charset=gb2312>"
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write((declared + text).encode("gbk"))

    def do_POST(self) -> None:
        self.do_GET()

    def do_PUT(self) -> None:
        self.do_GET()

    def log_message(self, *_: object) -> None:
        pass
