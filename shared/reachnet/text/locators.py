"""Where a quote is, and why a file was skipped, in the words of a report's language."""

from reachnet.text.language import Language
from reachnet.text.translating import translation_of


def lines_locator(first_line: int, quote: str) -> str:
    last_line = first_line + quote.rstrip("\n").count("\n")
    return f"line {first_line}" if last_line == first_line else f"lines {first_line}-{last_line}"


def pages_locator(first: int, last: int) -> str:
    return f"p. {first}" if first == last else f"pp. {first}-{last}"


def in_language(locator: str, language: Language) -> str:
    """One that is not ours, such as another agent's, is returned as it is."""
    return translation_of(locator, language, "locators.toml", "locators") or locator


def reason_in_language(reason: str, language: Language) -> str:
    """The reason why a file was skipped. An unknown one is returned as it is."""
    return translation_of(reason, language, "locators.toml", "reasons") or reason
