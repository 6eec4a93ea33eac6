"""Makes sample/shop.db, and serves the mailbox that reach.toml names, on loopback.

The refunds are made up. They run from 2024 until today, and a given day's are always the same.
"""

import argparse
import random
import signal
import sqlite3
import tomllib
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import date, timedelta
from email import message_from_bytes, policy
from pathlib import Path

try:
    from aiosmtpd.controller import Controller
except ImportError:
    raise SystemExit("The stand-in mailbox needs one more package: pip install aiosmtpd") from None

HERE = Path(__file__).parent
SAMPLE = HERE / "sample"
FIRST_DAY = date(2024, 1, 1)
TABLE = """CREATE TABLE refunds (refund_no TEXT PRIMARY KEY, order_no TEXT, refunded_on TEXT,
    region TEXT, city TEXT, reason TEXT, amount_fen INTEGER, note TEXT)"""
# Each text is in English and in Chinese.
CITIES = {
    "East China": ["Shanghai|上海", "Hangzhou|杭州", "Nanjing|南京", "Suzhou|苏州"],
    "South China": ["Guangzhou|广州", "Shenzhen|深圳", "Nanning|南宁"],
    "North China": ["Beijing|北京", "Tianjin|天津", "Shijiazhuang|石家庄"],
    "Southwest China": ["Chengdu|成都", "Chongqing|重庆", "Kunming|昆明"],
}
NOTES_BY_REASON = {
    "Damaged in transit|运输破损": ["Claimed from the carrier|已向承运商索赔", "|"],
    "Wrong item sent|发错商品": ["@warehouse: check the shelf label|@仓库 请核对货位标签", "|"],
    "Late delivery|配送超时": ["+3 days past the promised date|+3 天，超过承诺时间", "|"],
    "Charged twice|重复扣款": ["=same amount as the first charge|=首次扣款金额", "|"],
    "No longer wanted|七天无理由退货": ["-5% for opened packaging|-5%，包装已拆封", "|", "|"],
}


def refunds_on(day: date, chinese: bool) -> Iterator[tuple]:
    # Of a generator's methods, only `random` gives the same numbers in every version of Python.
    draw = random.Random(day.toordinal()).random

    def pick(choices: list[str]) -> str:
        return choices[int(draw() * len(choices))]

    for number in range(1, 2 + int(draw() * 3)):
        region, reason = pick(list(CITIES)), pick(list(NOTES_BY_REASON))
        texts = (pick(CITIES[region]), reason, pick(NOTES_BY_REASON[reason]))
        city, why, note = (text.split("|")[chinese] for text in texts)
        order, fen = f"{int(draw() * 1e15):018}", 1990 + int(draw() ** 3 * 250_000)
        yield f"RF-{day:%y%m%d}-{number}", order, str(day), region, city, why, fen, note or None


def make_database(chinese: bool) -> None:
    days = (FIRST_DAY + timedelta(n) for n in range((date.today() - FIRST_DAY).days + 1))
    rows = (row for day in days for row in refunds_on(day, chinese))
    (SAMPLE / "shop.db").unlink(missing_ok=True)
    with closing(sqlite3.connect(SAMPLE / "shop.db")) as database, database:
        database.execute(TABLE)
        database.executemany("INSERT INTO refunds VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


class Inbox:
    async def handle_DATA(self, server, session, envelope) -> str:  # noqa: N802
        mail = message_from_bytes(envelope.content, policy=policy.default)
        folder = SAMPLE / "inbox" / str(len(list(SAMPLE.glob("inbox/*"))) + 1)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "mail.eml").write_bytes(envelope.content)
        for part in mail.iter_attachments():
            name = Path(part.get_filename() or "attachment").name
            (folder / name).write_bytes(part.get_payload(decode=True))
        print(f"Mail for {mail['To']}: {mail['Subject']}\n  Saved in {folder}", flush=True)
        return "250 OK"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=["en", "zh"], default="en", help="of the rows")
    chinese = parser.parse_args().language == "zh"
    port = tomllib.loads((HERE / "reach.toml").read_text("utf-8-sig"))["channels"]["mail"]["port"]
    server = Controller(Inbox(), "127.0.0.1", port, ready_timeout=60)
    try:
        server.start()
    except OSError as error:
        parser.exit(2, f"Cannot listen on port {port}: {error.strerror}. Change reach.toml.\n")
    SAMPLE.mkdir(exist_ok=True)
    make_database(chinese)
    print(f"Made sample/shop.db. Taking mail on port {port} until Ctrl-C.", flush=True)
    with suppress(KeyboardInterrupt):
        signal.pause()
    server.stop()


if __name__ == "__main__":
    main()
