"""Finds the other mentions of the names that were found in a record."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ...entity import Entity
from ...text.base_names import PERSON_LABELS, get_base_name
from ...text.casing import fold_text
from ...text.name_matching import NameMatcher, find_words, make_name_key
from ...text.word_usage import get_capitalized_share, get_word_count

_MIN_ORDINARY_COUNT = 3000
_MAX_ORDINARY_CAPITALIZED_SHARE = 0.15
_MIN_NAME_CAPITALIZED_SHARE = 0.2
_MIN_EMBEDDED_LENGTH = 4
_MAX_EMBEDDED_LENGTH = 30
# Titles and particles can lie inside a range, but do not stand for the person.
_TITLE = re.compile(
    "bey|hanim|abi|abla|amca|teyze|dayi|hala|yenge|dede|hoca|usta|efendi|pasa|sayin|bay|bayan"
    r"|dr|av|prof|doc|ve|ile|de|da|\d+|."
)
# Hashtags, handles, e-mail addresses, URLs and file names join words without spaces.
_JOINING_MARK = re.compile(r"[#@_/]|\.[a-z]")
_SPACE = re.compile(r"\s")


@lru_cache(maxsize=50_000)
def split_person_name(name: str) -> tuple[str, ...]:
    """Split a person's name into the words that can stand for the person.

    name (str): The name as typed.
    RETURNS (tuple[str, ...]): Its folded words without initials, titles and apostrophe suffixes.
    """
    words = (word[0].partition("'") for word in find_words(fold_text(name)))
    stems = (ending if len(stem) == 1 and ending else stem for stem, _, ending in words)  # O'Neal
    return tuple(stem for stem in stems if not _TITLE.fullmatch(stem))


def is_plausible_name(word: str) -> bool:
    """Tell a part of a name from a neighbouring word that a marginal range has included.

    word (str): A folded word.
    RETURNS (bool): False if the lexicon shows that it is usually written in lower case.
    """
    return get_capitalized_share(word) >= _MIN_NAME_CAPITALIZED_SHARE


@lru_cache(maxsize=50_000)
def _is_ordinary_word(word: str) -> bool:
    return (
        get_word_count(word, "total") >= _MIN_ORDINARY_COUNT
        and get_capitalized_share(word) < _MAX_ORDINARY_CAPITALIZED_SHARE
    )


def _find_joined_chunks(folded_text: str) -> Iterator[tuple[int, str]]:
    """Find each run between two spaces that has a joining mark, and its offset."""
    end = 0
    while mark := _JOINING_MARK.search(folded_text, end):
        start = max(end, *(folded_text.rfind(space, end, mark.start()) + 1 for space in " \n"))
        space = _SPACE.search(folded_text, mark.end())
        end = space.start() if space else len(folded_text)
        yield start, folded_text[start:end]


class MentionFinder:
    """The names of one record.

    A person is also mentioned by each word of the name. Other entities are matched whole.
    """

    def __init__(self) -> None:
        # Each name has its label and its key.
        self._matcher: NameMatcher[tuple[str, str]] = NameMatcher()
        self._embedded_labels: dict[str, str] = {}
        self.has_names = False

    def add_name(self, name: str, label: str, *, has_exact_bounds: bool) -> None:
        """Add a name that was found.

        name (str): The mention as typed.
        label (str): Its label.
        has_exact_bounds (bool): False if `name` can include neighbouring words. Those that are
            usually written in lower case are then not added.
        """
        self.has_names = True
        stem = get_base_name(name, label)
        spellings = [stem, name]
        if label in PERSON_LABELS:
            words = split_person_name(stem)
            spellings = [*words, *split_person_name(name)[-1:]]
            if len(words) > 1:
                spellings += ["".join(words), words[0] + words[-1], words[-1] + words[0]]
        for spelling in spellings:
            key = make_name_key(spelling)
            if not (has_exact_bounds or is_plausible_name(key)):
                continue
            self._matcher.add_name(spelling, (label, key))
            if label in PERSON_LABELS and not _is_ordinary_word(key):
                self._embedded_labels[spelling] = label

    def find_mentions(self, text: str, folded_text: str) -> Iterator[Entity]:
        """Find the mentions in a string.

        text (str): The string as typed.
        folded_text (str): `fold_text(text)`.
        YIELDS (Entity): Character ranges, which can overlap.
        """
        for start, end, (label, key) in self._matcher.find_matches(folded_text):
            # `Doğru` is a surname, and `doğru` is nearly always the adjective.
            is_ordinary = _is_ordinary_word(key) or _is_ordinary_word(folded_text[start:end])
            if not (is_ordinary and text[start].islower()) or end - start == len(text):
                yield Entity(start, end, label)
        if self._embedded_labels:
            for offset, chunk in _find_joined_chunks(folded_text):
                for word in find_words(chunk):
                    if embedded_label := self._find_embedded_label(word[0]):
                        yield Entity(offset + word.start(), offset + word.end(), embedded_label)

    def _find_embedded_label(self, word: str) -> str | None:
        """Find a name at either end of a word, as in `skarakurt`."""
        for length in range(_MIN_EMBEDDED_LENGTH, min(len(word), _MAX_EMBEDDED_LENGTH) + 1):
            for part in (word[:length], word[-length:]):
                if part in self._embedded_labels:
                    return self._embedded_labels[part]
        return None
