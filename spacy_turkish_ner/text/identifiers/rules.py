"""Rules that pair a regular expression with a validator, and the cue words around a match."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...entity import Entity

_CUE_WINDOW = 45
_GROUP_END = re.compile(r"[^\W_](?![^\W_])")
_NON_DIGIT = re.compile(r"\D")

# A unit after a number, which makes the number an amount.
UNIT = r"(?:[₺$€%]|(?:tl|try|usd|euro?|gb|mb|dk|sms|km|kg|adet)\b|lira|dolar|dakika)"
UNIT_AFTER = re.compile(rf"(?:,\d\d)? ?{UNIT}")


class Candidate(NamedTuple):
    """A range that matches the pattern of a rule.

    text (str): The whole text as typed.
    folded_text (str): `fold_text(text)`, which has the same offsets.
    start (int): The offset of the first character.
    end (int): One past the offset of the last character.
    """

    text: str
    folded_text: str
    start: int
    end: int

    @property
    def value(self) -> str:
        """The folded characters of the range."""
        return self.folded_text[self.start : self.end]

    @property
    def digits(self) -> str:
        """The digits of the range, without separators."""
        return _NON_DIGIT.sub("", self.value)

    def is_preceded_by(self, cue: re.Pattern[str]) -> bool:
        """Check whether `cue`, a pattern that ends in `\\Z`, matches just before the range."""
        return bool(cue.search(self.folded_text, max(self.start - _CUE_WINDOW, 0), self.start))

    def is_followed_by(self, cue: re.Pattern[str]) -> bool:
        """Check whether `cue` matches at the end of the range."""
        return bool(cue.match(self.folded_text, self.end, self.end + _CUE_WINDOW))


class Rule(NamedTuple):
    """One way to write an identifier.

    label (str): The label of the matches.
    pattern (re.Pattern[str]): Matches folded text. A match that `is_valid` can reject must have
        a bounded length, so that the search stays linear.
    is_valid (Callable[[Candidate], bool] | None): Accepts or rejects a match. None accepts all.
    can_overrun (bool): Whether a match can include groups of characters that follow the
        identifier. Trailing groups are then dropped until `is_valid` accepts the rest.
    """

    label: str
    pattern: re.Pattern[str]
    is_valid: Callable[[Candidate], bool] | None = None
    can_overrun: bool = False

    def find_matches(self, text: str, folded_text: str) -> Iterator[Entity]:
        """Find the valid matches of the rule.

        text (str): The text as typed.
        folded_text (str): `fold_text(text)`.
        YIELDS (Entity): Disjoint character ranges, in order.
        """
        offset = 0
        while match := self.pattern.search(folded_text, offset):
            start, ends = match.start(), [match.end()]
            if self.can_overrun:
                ends = [group.end() for group in _GROUP_END.finditer(folded_text, *match.span())]
            offset = start + 1
            for end in reversed(ends):
                if self.is_valid is None or self.is_valid(Candidate(text, folded_text, start, end)):
                    yield Entity(start, end, self.label)
                    offset = end
                    break


def compile_cue(words: str) -> re.Pattern[str]:
    """Compile a pattern for `Candidate.is_preceded_by`.

    words (str): A regular expression for the start of the cue word, in folded spelling.
    RETURNS (re.Pattern[str]): Matches if no other number lies between the cue and the candidate.
    """
    return re.compile(rf"(?<![a-z])(?:{words})\D*\Z")
