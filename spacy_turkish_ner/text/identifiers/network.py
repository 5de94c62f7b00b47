"""E-mail addresses, URLs, handles and IP addresses."""

import ipaddress
import re

from ..casing import COMBINING_MARKS
from ..tokens import URL
from .rules import UNIT_AFTER, Candidate, Rule

_WORD_CHARACTER = rf"\w{COMBINING_MARKS}"
_HOST_LABEL = r"[\w-]{1,63}+"
# Top-level domains that are rarely a word after a full stop with no space.
_COMMON_DOMAIN = r"(?:com|net|org|gov|edu|info|biz|xyz|io|app|(?:av|bel|gen|web|k12)\.tr)"
_LOCAL_PART = rf"(?<![{_WORD_CHARACTER}+%-])\w[{_WORD_CHARACTER}.+%-]{{0,63}}"
_PATH = r"/[^\s<>\"']*[\w/=]"
DOMAIN_ENDING = (
    rf"{_COMMON_DOMAIN}(?:\.[a-z]{{2}})?\b(?:{_PATH})?|(?:me|be|gg|gl|co|ly|tv|de){_PATH}"
)
_VERSION_CUE = re.compile(r"(?:surum|versiyon|version)[a-z]*\W*\Z")


def _is_ip_address(candidate: Candidate) -> bool:
    try:
        ipaddress.ip_address(candidate.value)
    except ValueError:
        return False
    return not (candidate.is_preceded_by(_VERSION_CUE) or candidate.is_followed_by(UNIT_AFTER))


EMAIL_RULE = Rule(
    "EMAIL",
    re.compile(
        rf"{_LOCAL_PART}(?:@{_HOST_LABEL}(?:\.{_HOST_LABEL}){{1,5}}|@(?:g|hot)mail"
        rf"|(?: @ |@ | ?[\[(](?:at|et)[\])] ?| (?:@|at |et )(?=(?:g|hot)mail|outlook|yahoo))"
        rf"{_HOST_LABEL}(?: ?\. ?| nokta ){_COMMON_DOMAIN}(?:\.tr)?\b)"
    ),
)
HANDLE_RULE = Rule("HANDLE", re.compile(rf"@(?<!\w@)\w(?:\.?[{_WORD_CHARACTER}])*"))
URL_RULE = Rule("URL", re.compile(URL))
DOMAIN_RULE = Rule("URL", re.compile(rf"(?<![\w@-])(?:{_HOST_LABEL}\.){{1,5}}(?:{DOMAIN_ENDING})"))
IP_RULE = Rule(
    "IP",
    re.compile(
        r"(?<![\w.])(?:\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)"
        r"|[\da-f]{4}(?::[\da-f]{0,4}){1,6}:[\da-f]{1,4}\b)"
    ),
    _is_ip_address,
)
