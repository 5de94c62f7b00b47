"""Counts the names of a file of posts."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...pipeline.name_ruler import NameEntry, NameRuler
from .grouping import Variant, group_variants

_MAX_EXAMPLE_COUNT = 3
_EXAMPLE_CONTEXT_LENGTH = 120


class Example(NamedTuple):
    """An excerpt of a post, split at a mention.

    post_index (int): The zero-based index of the post.
    before (str): The text before the mention.
    mention (str): The mention as typed.
    after (str): The text after the mention.
    """

    post_index: int
    before: str
    mention: str
    after: str


@dataclass
class NameGroup:
    """One row of the names table.

    name (str): The name in the user's list, or else its usual spelling.
    label (str): The entity label.
    post_count (int): The number of posts that mention the name.
    spellings (Counter[str]): The number of mentions of each base name.
    examples (list[Example]): Excerpts of up to three posts.
    """

    name: str
    label: str
    post_count: int = 0
    spellings: Counter[str] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)

    @property
    def mention_count(self) -> int:
        """The number of mentions in all posts."""
        return self.spellings.total()


class NameTable:
    """The distinct names of a file.

    group_by_variant (dict[Variant, NameGroup]): The group of each variant.
    post_count (int): The number of posts in the file.
    """

    def __init__(self, group_by_variant: dict[Variant, NameGroup], post_count: int) -> None:
        self._group_by_variant = group_by_variant
        self.post_count = post_count
        self.groups = sorted(
            {id(group): group for group in group_by_variant.values()}.values(),
            key=lambda group: (-group.post_count, -group.mention_count, group.name),
        )

    def get_group_name(self, span: Mapping[str, Any]) -> str:
        """Look up the name under which a mention is counted.

        span (Mapping[str, Any]): A span record that was passed to `NameCounter.add_post`.
        RETURNS (str): The name of its group.
        """
        return self._group_by_variant[_make_variant(span)].name


class NameCounter:
    """Collects the mentions of a stream of posts, without keeping the posts.

    entries (Iterable[NameEntry]): The user's list, whose names and aliases form groups.
    """

    def __init__(self, entries: Iterable[NameEntry] = ()) -> None:
        self._ruler = NameRuler()
        self._ruler.add_names(entries)
        self._post_count = 0
        self._mention_counts: Counter[Variant] = Counter()
        # A post counts once for a group, and groups are only known at the end.
        self._post_counts: Counter[frozenset[Variant]] = Counter()
        self._examples: defaultdict[Variant, list[Example]] = defaultdict(list)

    def add_post(self, text: str, spans: Sequence[Mapping[str, Any]]) -> None:
        """Count the mentions of one post.

        text (str): The text of the post.
        spans (Sequence[Mapping[str, Any]]): Its span records.
        """
        self._post_count += 1
        if not spans:
            return
        variants = list(map(_make_variant, spans))
        self._post_counts[frozenset(variants)] += 1
        for variant, span in zip(variants, spans, strict=True):
            self._mention_counts[variant] += 1
            if len(examples := self._examples[variant]) < _MAX_EXAMPLE_COUNT:
                examples.append(_make_example(self._post_count - 1, text, span))

    def build_table(self) -> NameTable:
        """Group the mentions counted so far.

        RETURNS (NameTable): The groups, ranked by their number of posts.
        """
        assignments = group_variants(self._mention_counts, self._find_listed_names())
        groups = {key: NameGroup(*key) for key in assignments.values()}
        for variants, post_count in self._post_counts.items():
            for key in {assignments[variant] for variant in variants}:
                groups[key].post_count += post_count
        for variant, mention_count in self._mention_counts.most_common():
            group = groups[assignments[variant]]
            group.spellings[variant.base_name] += mention_count
            for example in self._examples[variant]:
                if len(group.examples) < _MAX_EXAMPLE_COUNT and not any(
                    example.post_index == other.post_index or example[1:] == other[1:]
                    for other in group.examples
                ):
                    group.examples.append(example)
        group_by_variant = {variant: groups[key] for variant, key in assignments.items()}
        return NameTable(group_by_variant, self._post_count)

    def _find_listed_names(self) -> dict[Variant, str]:
        if not self._ruler.entries:
            return {}
        return {
            variant: entry.name
            for variant in self._mention_counts
            if (entry := self._ruler.matcher.get_value(variant.text))
            and entry.label == variant.label
        }


def _normalize_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _make_variant(span: Mapping[str, Any]) -> Variant:
    return Variant(span["label"], _normalize_name(span["text"]), _normalize_name(span["base_name"]))


def _make_example(post_index: int, text: str, span: Mapping[str, Any]) -> Example:
    start, end = span["start"], span["end"]
    before = text[max(start - _EXAMPLE_CONTEXT_LENGTH, 0) : start]
    after = text[end : end + _EXAMPLE_CONTEXT_LENGTH]
    if len(before) < start:
        before = "…" + before
    if end + len(after) < len(text):
        after += "…"
    return Example(post_index, before, text[start:end], after)
