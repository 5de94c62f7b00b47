"""Finds people by the layout of a form or a chat export, whatever their names are."""

import re
from collections.abc import Iterator

from ...text.casing import COMBINING_MARKS

_NAME_WORD = rf"[^\W\d_][\w{COMBINING_MARKS}'-]{{0,40}}+\.?"
# `Adı` must start its line, so that `Ürün adı` is no field for a person.
_FORM_FIELD = (
    r"(?:(?<![a-z])(?:soy ?(?:adi?|isim|ismi)|(?:baba|anne|ana) adi)|^[ \t*•-]{0,8}"
    r"(?:adi?|isim|ismi|(?:first|last) ?name|surname))[ \t]{0,40}:[ \t]{0,40}"
)
# A word before a colon names the next field.
_FORM_VALUE = re.compile(
    rf"{_FORM_FIELD}((?:{_NAME_WORD}(?! ?:|@)(?: (?=[^\W\d_]))?){{1,4}})", re.MULTILINE
)
_FORM_TRIGGER = re.compile(r":(?:(?<=ad:)|(?<=adi:)|(?<=sim:)|(?<=smi:)|(?<=ame:)|(?<=\s:))")
_CHAT_SENDER = re.compile(
    rf"\d:\d\d(?: [ap]m)?(?:\] | - )(?:~\s)?({_NAME_WORD}(?: {_NAME_WORD}){{0,2}}): "
)
_CHAT_LINE_START = re.compile(r"(?:^|\n)\W{0,2}[\d./, :]{2,24}\Z")
_MAX_TIMESTAMP_LENGTH = 28


def find_person_fields(folded_text: str) -> Iterator[tuple[int, int]]:
    """Find the values of fields such as `Ad Soyad:`, and the senders of time-stamped messages.

    folded_text (str): Folded text.
    YIELDS (tuple[int, int]): Character ranges.
    """
    if ":" not in folded_text:
        return
    if _FORM_TRIGGER.search(folded_text):
        for match in _FORM_VALUE.finditer(folded_text):
            yield match.start(1), match.start(1) + len(match[1].rstrip(". "))
    for match in _CHAT_SENDER.finditer(folded_text):
        window_start = max(match.start() - _MAX_TIMESTAMP_LENGTH, 0)
        if _CHAT_LINE_START.search(folded_text, window_start, match.start() + 1):
            yield match.span(1)
