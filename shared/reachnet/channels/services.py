"""What each kind of webhook takes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Service:
    text_limit: int = 0
    counts_characters: bool = False
    per_minute: int | None = None
    takes_secret: bool = False
    throttled_codes: tuple[int, ...] = ()
    """Set for a service that reports failure in `errcode`, under HTTP 200."""

    def size(self, text: str) -> int:
        # Characters are counted in UTF-16, which is the larger count.
        return len(text.encode("utf-16-le")) // 2 if self.counts_characters else len(text.encode())


# DingTalk takes 20,000 bytes of JSON, in which a character of text can grow. It and WeCom take 20
# messages a minute, and DingTalk then refuses all for ten minutes.
SERVICES = {
    "webhook": Service(takes_secret=True),
    "slack": Service(3_000, counts_characters=True, per_minute=60),
    "dingtalk": Service(4_000, per_minute=19, takes_secret=True, throttled_codes=(130101, 410100)),
    "wecom": Service(2_048, per_minute=19, throttled_codes=(45009,)),
}
