"""Gives the mentions of one person or identifier the same number within a record."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations

from ...text.base_names import PERSON_LABELS, get_base_name
from ...text.identifiers.finder import IDENTIFIER_LABELS
from ...text.name_matching import NameMatcher, make_name_key
from .mentions import is_plausible_name, split_person_name

_MAX_NAME_WORD_COUNT = 5
_NATIONAL_NUMBER_LENGTH = 10


def assign_numbers(mentions: Sequence[tuple[str, str]], exact_names: Iterable[str]) -> list[int]:
    """Number the entities of each label in the order of their first mentions.

    mentions (Sequence[tuple[str, str]]): The text and label of each mention.
    exact_names (Iterable[str]): The names that are known to include no neighbouring words.
    RETURNS (list[int]): The number of each mention, from 1.
    """
    exact_words = {word for name in exact_names for word in split_person_name(name)}
    person_names = (text for text, label in mentions if label in PERSON_LABELS)
    people = _identify_people({name: _select_words(name, exact_words) for name in person_names})
    numbers: defaultdict[str, dict[Hashable, int]] = defaultdict(dict)
    assigned_numbers = []
    for text, label in mentions:
        identity = people[text] if label in PERSON_LABELS else _make_identity(text, label)
        assigned_numbers.append(numbers[label].setdefault(identity, len(numbers[label]) + 1))
    return assigned_numbers


def _make_identity(text: str, label: str) -> str:
    if label == "PHONE":
        return "".join(filter(str.isdigit, text))[-_NATIONAL_NUMBER_LENGTH:]
    if label in IDENTIFIER_LABELS:
        return make_name_key(text.replace("’", "'").partition("'")[0])
    return make_name_key(get_base_name(text, label))


def _select_words(name: str, exact_words: set[str]) -> Sequence[str]:
    words = split_person_name(name)
    name_words = [word for word in words if word in exact_words or is_plausible_name(word)]
    return name_words or words or [make_name_key(name)]


def _identify_people(typed_words_by_name: dict[str, Sequence[str]]) -> dict[str, frozenset[str]]:
    """Map each name to the words of a full name. A part of two people's names is neither."""
    words_by_name = _normalize_words(typed_words_by_name)
    owner_counts: Counter[frozenset[str]] = Counter()
    owners: dict[frozenset[str], frozenset[str]] = {}
    for words in sorted(set(words_by_name.values()), key=len, reverse=True):
        if words not in owners and len(words) <= _MAX_NAME_WORD_COUNT:
            for size in range(1, len(words)):
                for part in map(frozenset, combinations(words, size)):
                    owners[part] = words
                    owner_counts[part] += 1
    return {
        name: owners[words] if owner_counts[words] == 1 else words
        for name, words in words_by_name.items()
    }


def _normalize_words(words_by_name: dict[str, Sequence[str]]) -> dict[str, frozenset[str]]:
    """Replace each word with the shortest form of it that the record has."""
    all_words = {word for words in words_by_name.values() for word in words}
    matcher: NameMatcher[str] = NameMatcher()
    stems = {}
    for word in sorted(all_words, key=lambda word: (len(word), word)):
        stem = matcher.get_value(word) or get_base_name(word, "PERSON")
        stems[word] = matcher.add_name(stem, stem)
        matcher.add_name(word, stems[word])
    return {name: frozenset(map(stems.__getitem__, words)) for name, words in words_by_name.items()}
