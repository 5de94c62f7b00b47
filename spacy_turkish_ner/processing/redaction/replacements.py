"""The edits that redaction makes to a string."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple


class Replacement(NamedTuple):
    """A range of a string and its placeholder.

    start (int): The offset of the first removed character.
    end (int): One past the offset of the last removed character.
    label (str): The entity or identifier label.
    placeholder (str): The new text, such as `[PERSON]` or `[PERSON_1]`.
    confidence (float): The model's probability, 1 for the match of a rule, or 0.5 for another
        mention of a name.
    """

    start: int
    end: int
    label: str
    placeholder: str
    confidence: float = 1.0


def apply_replacements(text: str, replacements: Iterable[Replacement]) -> str:
    """Write placeholders into a string.

    text (str): The original string.
    replacements (Iterable[Replacement]): Disjoint ranges of `text`, in order.
    RETURNS (str): The redacted string.
    """
    pieces, offset = [], 0
    for replacement in replacements:
        pieces += [text[offset : replacement.start], replacement.placeholder]
        offset = replacement.end
    return "".join(pieces) + text[offset:]


def format_counts(counts: Counter[str]) -> str:
    """Describe what a run removed.

    counts (Counter[str]): The number of replacements of each label.
    RETURNS (str): A sentence such as `Removed 3 PERSON, 1 PHONE.`
    """
    items = ", ".join(f"{count:,} {label}" for label, count in counts.most_common())
    return f"Removed {items or 'nothing'}."
