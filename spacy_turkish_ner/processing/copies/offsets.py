"""Maps offsets in a text to offsets in its redacted form."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ..redaction.replacements import Replacement, apply_replacements


class RedactedText:
    """A text before and after its replacements."""

    def __init__(self, original: str, replacements: Sequence[Replacement]) -> None:
        """Apply the replacements.

        original (str): The text.
        replacements (Sequence[Replacement]): Sorted, disjoint ranges of `original`.
        """
        self.original = original
        self.replacements = replacements
        self.text = apply_replacements(original, replacements)
        self._starts = [replacement.start for replacement in replacements]
        self._ends = [replacement.end for replacement in replacements]
        # For each i, the change in length that the first i replacements cause.
        self._shifts = list(
            accumulate(
                (len(item.placeholder) - (item.end - item.start) for item in replacements),
                initial=0,
            )
        )

    def _find_overlap(self, start: int, end: int) -> tuple[int, int]:
        return bisect_right(self._ends, start), bisect_left(self._starts, end)

    def is_replaced(self, start: int, end: int) -> bool:
        """Check whether a range overlaps a replacement.

        start (int): The first offset in `original`.
        end (int): One past the last offset.
        RETURNS (bool): True if any of its characters is replaced.
        """
        first_index, stop_index = self._find_overlap(start, end)
        return first_index < stop_index

    def map_range(self, start: int, end: int) -> tuple[int, int]:
        """Map a range, and widen it to cover the placeholders that it overlaps.

        start (int): The first offset in `original`.
        end (int): One past the last offset.
        RETURNS (tuple[int, int]): The range in `text`.
        """
        first_index, stop_index = self._find_overlap(start, end)
        if first_index < stop_index:
            start = min(start, self._starts[first_index])
            end = max(end, self._ends[stop_index - 1])
        return start + self._shifts[first_index], end + self._shifts[stop_index]
