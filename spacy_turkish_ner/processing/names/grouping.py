"""Decides which mentions of a file name the same entity. In doubt, it keeps them apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from spacy.matcher.levenshtein import levenshtein

from ...text.base_names import PERSON_LABELS
from ...text.casing import fold_text, lowercase_text
from ...text.name_matching import (
    MAX_NAME_LENGTH,
    NUMERIC_LABELS,
    find_words,
    get_stems,
    make_name_key,
)
from ...text.word_usage import get_word_count

# A label or spelling is an error only if another is this many times as frequent.
_MIN_DOMINANCE = 4
_MIN_TYPO_WORD_LENGTH = 6
_MAX_TYPO_LEXICON_SHARE = 0.05
_MAX_UNKNOWN_WORD_COUNT = 5
# A full name does not take over a surname that is this many times as frequent.
_MAX_SURNAME_RATIO = 10
_MAX_SHORT_NAME_RATIO = 4
# A shorter surname is often a given name too, so one mention of a full name does not claim it.
_MIN_DISTINCTIVE_LENGTH = 7
# A given name usually precedes a surname, which then carries the apostrophe.
_MAX_GIVEN_NAME_APOSTROPHE_SHARE = 0.15
_MIN_GIVEN_NAME_COUNT = 300
# A capital, a diacritic and a space each make a spelling likelier to be the standard one.
_STANDARD_SPELLING_WEIGHT = 3


class Variant(NamedTuple):
    """The mentions that are typed and labelled alike.

    label (str): The entity label.
    text (str): The mention as typed.
    base_name (str): The mention without its inflection.
    """

    label: str
    text: str
    base_name: str


class GroupKey(NamedTuple):
    """Identifies a group.

    label (str): The entity label.
    name_key (str): The result of `make_name_key`.
    """

    label: str
    name_key: str


class _Group(NamedTuple):
    name: str
    mention_count: int
    variants: list[Variant]
    is_listed: bool


_Groups = dict[GroupKey, _Group]
_Merges = Iterator[tuple[GroupKey, GroupKey]]


def group_variants(
    mention_counts: Mapping[Variant, int], listed_names: Mapping[Variant, str]
) -> dict[Variant, tuple[str, str]]:
    """Assign each variant to a group.

    mention_counts (Mapping[Variant, int]): The number of mentions of each variant.
    listed_names (Mapping[Variant, str]): The name of each variant that the user's list covers.
    RETURNS (dict[Variant, tuple[str, str]]): The name and label of each variant's group.
    """
    groups = _group_by_stem(mention_counts, listed_names)
    steps: list[Callable[[_Groups], _Merges]] = [
        _find_label_errors,
        _find_typos,
        _find_names_without_first_name,
        _find_surnames,
    ]
    for find_merges in steps:
        _apply_merges(groups, dict(find_merges(groups)))
    return {
        variant: (group.name, key.label)
        for key, group in groups.items()
        for variant in group.variants
    }


def _make_group_key(label: str, name: str) -> GroupKey:
    name_key = "" if label in NUMERIC_LABELS else make_name_key(name)
    return GroupKey(label, name_key or fold_text(name).replace(" ", ""))


def _group_by_stem(
    mention_counts: Mapping[Variant, int], listed_names: Mapping[Variant, str]
) -> _Groups:
    """Join spellings and inflections. The file's counts correct the base names."""
    base_counts: Counter[GroupKey] = Counter()
    for variant, count in mention_counts.items():
        base_counts[_make_group_key(variant.label, variant.base_name)] += count
    members = defaultdict(list)
    for variant in mention_counts:
        names = [listed_names[variant]] if variant in listed_names else _list_stems(variant)
        keys = (_make_group_key(variant.label, name) for name in names)
        members[max(keys, key=base_counts.__getitem__)].append(variant)
    groups = {}
    for key, variants in members.items():
        listed_name = next(filter(None, map(listed_names.get, variants)), None)
        name = listed_name or _choose_spelling(variants, mention_counts)
        mention_count = sum(mention_counts[variant] for variant in variants)
        groups[key] = _Group(name, mention_count, variants, bool(listed_name))
    return groups


def _list_stems(variant: Variant) -> list[str]:
    if variant.label in NUMERIC_LABELS or len(variant.text) > MAX_NAME_LENGTH:
        return [variant.base_name]
    head, _, last_word = fold_text(variant.text).rpartition(" ")
    return [variant.base_name, *(head + stem for stem in get_stems(last_word))]


def _choose_spelling(variants: list[Variant], mention_counts: Mapping[Variant, int]) -> str:
    scores: Counter[str] = Counter()
    for variant in variants:
        name = variant.base_name
        merit_count = name[:1].isupper() + (fold_text(name) != lowercase_text(name)) + (" " in name)
        scores[name] += mention_counts[variant] * _STANDARD_SPELLING_WEIGHT**merit_count
    return max(scores, key=scores.__getitem__)


def _apply_merges(groups: _Groups, targets: dict[GroupKey, GroupKey]) -> None:
    """Merge groups in place. Merges do not chain, and a listed name is never merged away."""
    targets = {source: target for source, target in targets.items() if not groups[source].is_listed}
    for source_key, target_key in targets.items():
        if target_key not in targets:
            source, target = groups.pop(source_key), groups[target_key]
            target.variants.extend(source.variants)
            mention_count = target.mention_count + source.mention_count
            groups[target_key] = target._replace(mention_count=mention_count)


def _split_words(name: str) -> list[str]:
    return [word[0] for word in find_words(fold_text(name))]


def _is_dominant(group: _Group, other: _Group) -> bool:
    return group.mention_count >= _MIN_DOMINANCE * other.mention_count


def _find_label_errors(groups: _Groups) -> _Merges:
    """Give a name its usual label. A person and a place of one name, such as `Fatih`, differ."""
    usual_keys: dict[str, GroupKey] = {}
    for key in sorted(groups, key=lambda key: -groups[key].mention_count):
        if key.label in NUMERIC_LABELS:
            continue
        usual_key = usual_keys.setdefault(key.name_key, key)
        labels = {key.label, usual_key.label}
        can_be_namesakes = "LOC" in labels and not labels.isdisjoint(PERSON_LABELS)
        if not can_be_namesakes and _is_dominant(groups[usual_key], groups[key]):
            yield key, usual_key


def _list_deletions(key: GroupKey) -> list[tuple[str, str]]:
    """Two names within one edit of each other share an item of this list."""
    label, name = key
    if label in NUMERIC_LABELS or not _MIN_TYPO_WORD_LENGTH - 1 <= len(name) <= MAX_NAME_LENGTH:
        return []
    return [(label, name[:index] + name[index + 1 :]) for index in range(len(name) + 1)]


def _find_typos(groups: _Groups) -> _Merges:
    """Join a rare name to the only frequent name that is one edit away."""
    frequent_keys = defaultdict(list)
    for key, group in groups.items():
        if group.mention_count >= _MIN_DOMINANCE:
            for deletion in _list_deletions(key):
                frequent_keys[deletion].append(key)
    for key, group in groups.items():
        neighbours = {
            neighbour
            for deletion in _list_deletions(key)
            for neighbour in frequent_keys.get(deletion, ())
        }
        originals = [
            neighbour
            for neighbour in neighbours
            if _is_dominant(groups[neighbour], group)
            and _is_one_edit(key.name_key, neighbour.name_key)
            and _is_misspelling(group.name, groups[neighbour].name)
        ]
        if len(originals) == 1:
            yield key, originals[0]


def _is_one_edit(name_key: str, other_key: str) -> bool:
    is_transposition = sorted(name_key) == sorted(other_key)
    return is_transposition or levenshtein(name_key, other_key) == 1


def _is_misspelling(name: str, original: str) -> bool:
    """Reject a name that exists (`İzlanda` beside `İrlanda`) or differs in a short word."""
    words, original_words = set(_split_words(name)), set(_split_words(original))
    new_words, replaced_words = words - original_words, original_words - words
    if not new_words or any(map(str.isdigit, words ^ original_words)):
        return False
    if len("".join(replaced_words)) < _MIN_TYPO_WORD_LENGTH:
        return False
    original_count = min(get_word_count(word, "total") for word in replaced_words)
    new_count = min(get_word_count(word, "total") for word in new_words)
    return new_count <= max(_MAX_TYPO_LEXICON_SHARE * original_count, _MAX_UNKNOWN_WORD_COUNT)


def _find_names_without_first_name(groups: _Groups) -> _Merges:
    """Join `Tayyip Erdoğan` to `Recep Tayyip Erdoğan`."""
    return _find_owners(groups, 2, _MAX_SHORT_NAME_RATIO)


def _find_surnames(groups: _Groups) -> _Merges:
    for key, owner_key in _find_owners(groups, 1, _MAX_SURNAME_RATIO):
        has_evidence = (
            groups[owner_key].mention_count > 1 or len(key.name_key) >= _MIN_DISTINCTIVE_LENGTH
        )
        if has_evidence and not _is_given_name(fold_text(groups[key].name)):
            yield key, owner_key


def _is_given_name(word: str) -> bool:
    use_count = get_word_count(word, "capitalized")
    max_apostrophe_count = _MAX_GIVEN_NAME_APOSTROPHE_SHARE * use_count
    return (
        use_count >= _MIN_GIVEN_NAME_COUNT
        and get_word_count(word, "before_apostrophe") < max_apostrophe_count
    )


def _find_owners(groups: _Groups, word_count: int, max_ratio: int) -> _Merges:
    """Join a name of `word_count` words to the dominant longer name that ends in it."""
    owner_keys = defaultdict(list)
    use_counts: Counter[GroupKey] = Counter()
    for key, group in groups.items():
        words = _split_words(group.name) if key.label in PERSON_LABELS else []
        for start in range(len(words) - word_count + 1 if len(words) > word_count else 0):
            part_key = _make_group_key(key.label, "".join(words[start : start + word_count]))
            use_counts[part_key] += group.mention_count
            if start + word_count == len(words):
                owner_keys[part_key].append(key)
    for key, candidates in owner_keys.items():
        owner_key = max(candidates, key=lambda candidate: groups[candidate].mention_count)
        owner_count = groups[owner_key].mention_count
        if (
            key in groups
            and owner_count >= _MIN_DOMINANCE * (use_counts[key] - owner_count)
            and groups[key].mention_count <= max_ratio * owner_count
        ):
            yield key, owner_key
