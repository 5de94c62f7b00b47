"""Splits a corpus so that near-duplicates never fall on both sides."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from ...errors import InputError
from ...text.keys import MENTION_KEY, URL_KEY, make_folded_keys
from ...text.tokens import split_words

Item = TypeVar("Item")


def _make_duplicate_key(text: str) -> str:
    """Texts that differ only in case, digits, punctuation, mentions or URLs share a key."""
    keys = [key for key in make_folded_keys(split_words(text)) if key not in (MENTION_KEY, URL_KEY)]
    return "".join(filter(str.isalpha, "".join(keys)))


def make_folds(items: Sequence[Item], texts: Sequence[str], fold_count: int) -> list[list[Item]]:
    """Split items into folds of near-equal size, the same on every run.

    items (Sequence[Item]): The items to split.
    texts (Sequence[str]): The text of each item.
    fold_count (int): The number of folds.
    RETURNS (list[list[Item]]): The folds.
    """
    items_by_key = defaultdict(list)
    for item, text in zip(items, texts, strict=True):
        items_by_key[_make_duplicate_key(text)].append(item)
    if len(items_by_key) < fold_count:
        raise InputError(
            f"Expected at least {fold_count} distinct texts to split into {fold_count} parts, "
            f"got {len(items_by_key)}."
        )
    groups = list(items_by_key.values())
    random.Random(0).shuffle(groups)
    folds: list[list[Item]] = [[] for _ in range(fold_count)]
    for group in sorted(groups, key=len, reverse=True):
        min(folds, key=len).extend(group)
    return folds


def split_train_dev(
    items: Sequence[Item], texts: Sequence[str], fold_count: int
) -> tuple[list[Item], list[Item]]:
    """Hold out one fold of `make_folds`.

    items (Sequence[Item]): The items to split.
    texts (Sequence[str]): The text of each item.
    fold_count (int): One item in this many is held out.
    RETURNS (tuple[list[Item], list[Item]]): The training items and the held-out items.
    """
    dev_fold, *train_folds = make_folds(items, texts, fold_count)
    return [item for fold in train_folds for item in fold], dev_fold
