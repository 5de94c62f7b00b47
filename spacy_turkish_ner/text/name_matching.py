"""Finds known names in any letter case, spelling, spacing and inflection."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

from .base_names import load_bundled_suffix_model
from .casing import COMBINING_MARKS, ZERO_WIDTH, fold_text
from .suffixes import generate_analyses
from .word_usage import get_capitalized_share, get_word_count

Value = TypeVar("Value")

# Dates and amounts are entities, but not names.
NUMERIC_LABELS = ("DATE", "TIME", "MONEY", "PERCENT")
MAX_NAME_LENGTH = 100
_MIN_COLLAPSED_LENGTH = 6
_MAX_CACHED_WORD_COUNT = 200_000
# A word that takes an apostrophe this often, relative to its stem, is a name of its own.
_MIN_OWN_APOSTROPHE_SHARE = 0.1
_MIN_OWN_APOSTROPHE_COUNT = 3
_MAX_ORDINARY_CAPITALIZED_SHARE = 0.5

_LETTERS = rf"[^\W\d_]{{1,100}}(?:[{COMBINING_MARKS}{ZERO_WIDTH}][^\W\d_]{{0,30}}){{0,20}}"
# A word ends where letters and digits meet. Its suffix follows an apostrophe. Its length is
# bounded, since words are cached.
_WORD = re.compile(rf"(?:{_LETTERS}|\d{{1,100}})(?:'{_LETTERS}){{0,3}}")
_WORD_SEPARATOR = re.compile(r"[\s._&-]{0,3}|&amp;")
_NON_ALPHANUMERIC = re.compile(r"[\W_]+")
_REPEATED_LETTER = re.compile(r"([a-z])(?=\1)")
_STRETCHED_LETTER = re.compile(r"([a-z])\1\1+")
_CASE_SUFFIX = re.compile(r"y?[aeiu]|n?[iu]n|[dt][ae](?:n|ki)?|y?l[ae]")


@lru_cache(maxsize=50_000)
def make_name_key(name: str) -> str:
    """Make one key for the ways to type a name: `#TürkTelekommm` gives `turktelekom`.

    name (str): A name without inflection.
    RETURNS (str): Its folded letters and digits. Doubled letters count once, except in short
        names such as `PTT`.
    """
    return _collapse_key(_NON_ALPHANUMERIC.sub("", fold_text(name)))


@lru_cache(maxsize=100_000)
def _collapse_key(letters: str) -> str:
    collapsed = _collapse_repeats(letters)
    if len(collapsed) >= _MIN_COLLAPSED_LENGTH:
        return collapsed
    return _collapse_stretches(letters)


@lru_cache(maxsize=100_000)
def _collapse_repeats(letters: str) -> str:
    return _REPEATED_LETTER.sub("", letters)


def _collapse_stretches(letters: str) -> str:
    return _STRETCHED_LETTER.sub(itemgetter(1), letters)


@lru_cache(maxsize=100_000)
def get_stems(word: str) -> tuple[str, ...]:
    """List the names of which a word can be a form.

    word (str): A folded word.
    RETURNS (tuple[str, ...]): The letters of the whole word, then its stems, the longest first.
    """
    letters = _NON_ALPHANUMERIC.sub("", word)
    if "'" in word:
        return letters, _NON_ALPHANUMERIC.sub("", word.rpartition("'")[0])
    suffixes = load_bundled_suffix_model().suffixes
    analyses = generate_analyses(_collapse_stretches(letters), suffixes)
    stems = [stem for stem, suffix in analyses if suffix and _is_inflection(letters, stem, suffix)]
    return letters, *reversed(stems)


def _is_inflection(word: str, stem: str, suffix: str) -> bool:
    """Reject another name (`Adana` for `Ada`) and an ordinary word (`getirdi` for `Getir`)."""
    min_count = _MIN_OWN_APOSTROPHE_SHARE * get_word_count(stem, "before_apostrophe")
    if get_word_count(word, "before_apostrophe") >= max(min_count, _MIN_OWN_APOSTROPHE_COUNT):
        return False
    share = max(get_capitalized_share(word), get_capitalized_share(stem))
    return share >= _MAX_ORDINARY_CAPITALIZED_SHARE or bool(_CASE_SUFFIX.fullmatch(suffix))


def find_words(folded_text: str) -> Iterator[re.Match[str]]:
    """Find the words that `NameMatcher` compares.

    folded_text (str): Folded text.
    YIELDS (re.Match[str]): Each run of letters or digits, with its apostrophe suffixes.
    """
    return _WORD.finditer(folded_text)


class NameMatch(NamedTuple, Generic[Value]):
    """A mention of a known name.

    start (int): The offset of its first character.
    end (int): One past the offset of its last character, suffix included.
    value (Value): What was added with the name.
    """

    start: int
    end: int
    value: Value


class NameMatcher(Generic[Value]):
    """A dictionary of names. Matching takes time linear in the text, for any number of names."""

    def __init__(self) -> None:
        self._values: dict[str, Value] = {}
        self._prefixes: set[str] = set()
        # Two filters for the words that can start a name: by their first two characters, which
        # suffices for few names, and by the whole word.
        self._initials: set[str] = set()
        self._can_start: dict[str, bool] = {}

    def add_name(self, name: str, value: Value) -> Value:
        """Add a name, unless one with the same key is present.

        name (str): The name without inflection. One with no letter or digit, or with more than
            MAX_NAME_LENGTH of them, never matches.
        value (Value): What its matches carry.
        RETURNS (Value): The value that the name now has.
        """
        key = make_name_key(name)
        if not 0 < len(key) <= MAX_NAME_LENGTH:
            return value
        self._prefixes.update(accumulate(_collapse_repeats(key)))
        self._initials.update((key[:2], key[0], key[0] * 2, key[0] + "'"))
        self._can_start.clear()
        return self._values.setdefault(key, value)

    def get_value(self, name: str) -> Value | None:
        """Look up a whole name, which may be inflected.

        name (str): The name as typed.
        RETURNS (Value | None): Its value, or None if it is unknown.
        """
        folded_name = fold_text(name)
        words = list(find_words(folded_name))
        match = self._match_longest(folded_name, words, 0) if words else None
        return match.value if match and match.end == words[-1].end() else None

    def find_matches(self, folded_text: str) -> Iterator[NameMatch[Value]]:
        """Find the mentions of the names.

        folded_text (str): Folded text.
        YIELDS (NameMatch): Disjoint matches in order. At each word, the longest name wins.
        """
        words = list(find_words(folded_text))
        offset = 0
        for index, word in enumerate(words):
            if (
                word[0][:2] in self._initials
                and self._can_start_name(word[0])
                and word.start() >= offset
                and (match := self._match_longest(folded_text, words, index))
            ):
                yield match
                offset = match.end

    def _can_start_name(self, word: str) -> bool:
        if (can_start := self._can_start.get(word)) is None:
            if len(self._can_start) >= _MAX_CACHED_WORD_COUNT:
                self._can_start.clear()
            stems = get_stems(word)
            can_start = self._can_start[word] = _collapse_repeats(
                stems[0]
            ) in self._prefixes or any(_collapse_key(stem) in self._values for stem in stems)
        return can_start

    def _match_longest(
        self, folded_text: str, words: list[re.Match[str]], first_index: int
    ) -> NameMatch[Value] | None:
        longest, head = None, ""
        for index in range(first_index, len(words)):
            word = words[index]
            if head and not (
                len(head) < 2 * MAX_NAME_LENGTH
                and _collapse_repeats(head + word[0][0]) in self._prefixes
                and _WORD_SEPARATOR.fullmatch(folded_text, words[index - 1].end(), word.start())
            ):
                break
            stems = get_stems(word[0])
            for stem in stems:
                if (value := self._values.get(_collapse_key(head + stem))) is not None:
                    longest = NameMatch(words[first_index].start(), word.end(), value)
                    break
            head += stems[0]
        return longest
