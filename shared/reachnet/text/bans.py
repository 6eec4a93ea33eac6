"""Words that rule out what is listed under them, as "Prohibited items" and 禁止事项 do."""

from reachnet.text.patterns import lazy_regex

_FORBIDDING = lazy_regex(
    r"(?i)\b(?:prohibit(?:s|ed|ions?)?|forbid(?:s|den)?|banned|exclu(?:des?|ded|sions)|don['’]ts"
    r"|ineligible|unsupported|unacceptable|refrain|non-reimburs\w+"
    r"|(?:must|may|shall|should) not(?! (?:exceed|forget|be (?:less|more|later))\b)"
    r"|not (?:to do|allowed|permitted|covered|included|eligible|supported|reimburs\w+))\b"
    r"|\bavoid(?: the following\b.*)?$|^(?:do(?:n['’]t| not)|never)$"
    r"|禁止|严禁|不得(?!不|[低高少多晚早]于|超过)|不予|不准(?!确)|不允许|切勿|请勿|违禁"
)
_EITHER_WAY = lazy_regex(
    r"(?i)\b(?:allowed|permitted|supported|inclu\w+|do['’]?s|(?:acceptable|eligible)) (?:and|or|&) "
    r"|(?:允许|提倡|鼓励)\w{0,2}[与和及]"
)
_ABOUT_A_BAN = lazy_regex(
    r"(?i)\b(?:how|why|what to do|report(?:ing)?|appeal\w*|handl(?:e|ing)|fix\w*|steps|errors?"
    r"|penalt\w+|consequences|exceptions?)\b"
    r"|处[理置罚]|流程|步骤|举报|申诉|如何|怎[么样]|例外|原因"
)


def forbids(words: str) -> bool:
    return bool(_FORBIDDING.search(words.rstrip(":： ")))


def announces_bans(heading: str) -> bool:
    """Neither "Dos and don'ts" nor "How to report prohibited conduct" does."""
    words = heading.rstrip(":： ")
    bans = list(_FORBIDDING.finditer(words))
    if not bans or _EITHER_WAY.search(words):
        return False
    return bans[-1].end() == len(words) or not _ABOUT_A_BAN.search(words)
