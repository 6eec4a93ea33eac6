"""A text cut to a length, with a mark where it was cut."""


def shortened(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1] + "…"
