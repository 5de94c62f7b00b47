"""Splits a stream into batches of bounded size, so that memory does not grow with the input."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

# About 1,000 posts: few enough for several workers to finish at nearly the same time.
BATCH_LENGTH = 150_000
# Added for each item, so that empty texts also fill a batch.
_ITEM_OVERHEAD = 30


def batch_by_length(
    items: Iterable[Item],
    get_length: Callable[[Item], int],
    batch_length: int,
    item_overhead: int = _ITEM_OVERHEAD,
) -> Iterator[list[Item]]:
    """Group consecutive items. A batch is yielded as soon as it is full, without reading ahead.

    items (Iterable[Item]): The items.
    get_length (Callable[[Item], int]): Gives an item's number of characters.
    batch_length (int): The total length that fills a batch. With 0, each item is a batch.
    item_overhead (int): The length to add for each item.
    YIELDS (list[Item]): The batches, none of them empty.
    """
    batch, length = [], 0
    for item in items:
        batch.append(item)
        length += get_length(item) + item_overhead
        if length >= batch_length:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
