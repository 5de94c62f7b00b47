"""Turkish vehicle registration plates."""

import re

from ..word_usage import is_frequent_word
from .rules import UNIT, UNIT_AFTER, Candidate, Rule, compile_cue

# The province code, letters other than Q, W and X, and a serial number.
_PLATE = re.compile(
    r"(?=\d)(?<!\w)(?<!\d[.:/])(?:0[1-9]|[1-7]\d|8[01])[ .-]?"
    r"([a-pr-vyz]{1,3})[ .-]?(\d{2,5})(?![a-z]*\d|[.:/]\d)"
)
_SERIAL_LENGTHS = {1: (4, 5), 2: (3, 4), 3: (2, 3, 4)}
_CONTEXT_LENGTH = 15
_UNIT = re.compile(UNIT)
_CUE = compile_cue("plaka|plate")
_CUE_AFTER = re.compile(r"\W{1,3}plaka")
# Words that stand between two numbers in amounts, addresses and dates.
_CONNECTING_WORD = re.compile(
    rf"{UNIT}|ve|ile|ila|bin|[dt][ae]n?|ay|yil|gun|no|sok|sk|cad|cd|kat|th|yy"
    "|oca|sub|mar|nis|may|haz|tem|agu|eyl|eki|kas|ara|jan|feb|apr|jun|jul|aug|sep|oct|nov|dec"
)


def _is_plate(candidate: Candidate) -> bool:
    if candidate.is_preceded_by(_CUE) or candidate.is_followed_by(_CUE_AFTER):
        return True
    match = _PLATE.match(candidate.folded_text, candidate.start)
    assert match is not None
    letters, serial = match.groups()
    typed_letters = candidate.text[match.start(1) : match.end(1)]
    context = candidate.text[
        max(candidate.start - _CONTEXT_LENGTH, 0) : candidate.end + _CONTEXT_LENGTH
    ]
    # Capitals mark a plate, unless the whole sentence has them.
    non_plate_word = (
        _UNIT if typed_letters.isupper() and not context.isupper() else _CONNECTING_WORD
    )
    return (
        len(serial) in _SERIAL_LENGTHS[len(letters)]
        and typed_letters.isascii()
        and not non_plate_word.fullmatch(letters)
        and not candidate.is_followed_by(UNIT_AFTER)
        and (typed_letters.isupper() or candidate.value.isalnum() or not is_frequent_word(letters))
    )


PLATE_RULE = Rule("PLATE", _PLATE, _is_plate)
