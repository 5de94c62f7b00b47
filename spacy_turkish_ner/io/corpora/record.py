"""A labelled text as every corpus reader gives it, and the log of what a reader left out."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any

from ...entity import UNANNOTATED, Entity
from ...errors import InputError
from ...text.keys import MENTION_KEY

# What corpora write instead of mentions, URLs and brackets.
_PLACEHOLDERS = {
    "#HANDLE#": MENTION_KEY,
    "_Mention_": MENTION_KEY,
    "_URL_": "http://url",
    "-LRB-": "(",
    "-RRB-": ")",
}


@dataclass
class Record:
    """One text of a corpus. Offsets count code points.

    text (str): The text.
    entities (list[Entity]): The entities, as the file gives them.
    line (int): The one-based position in the file, in the unit of its ConversionLog.
    pretokenized (bool): Whether `text` is its tokens joined by spaces.
    meta (dict[str, Any]): What the corpus says about the text, such as its domain.
    unannotated (list[Entity]): Sorted, disjoint ranges that may or may not hold entities.
    """

    text: str
    entities: list[Entity]
    line: int
    pretokenized: bool = False
    meta: dict[str, Any] = field(default_factory=dict)
    unannotated: list[Entity] = field(default_factory=list)

    @classmethod
    def from_tokens(cls, tokens: Sequence[str], spans: Iterable[Entity], line: int) -> "Record":
        """Join tokens with spaces.

        tokens (Sequence[str]): The tokens.
        spans (Iterable[Entity]): Entities and UNANNOTATED ranges, as token indices.
        line (int): The position in the file.
        RETURNS (Record): A pretokenized record.
        """
        tokens = [_PLACEHOLDERS.get(token, token) for token in tokens]
        starts = [0, *accumulate(len(token) + 1 for token in tokens)]
        record = cls(" ".join(tokens), [], line, pretokenized=True)
        for start, end, label in spans:
            ranges = record.unannotated if label == UNANNOTATED else record.entities
            ranges.append(Entity(starts[start], starts[end] - 1, label))
        return record


@dataclass
class ConversionLog:
    """Everything in a file that was left out or changed.

    path (Path): The corpus.
    messages (list[str]): The messages so far.
    unit (str): What `Record.line` counts: lines, or the items of an array.
    """

    path: Path
    messages: list[str] = field(default_factory=list)
    unit: str = "line"

    def _format_message(self, line: int | None, message: str) -> str:
        return f"{self.path}{f', {self.unit} {line}' if line else ''}: {message}"

    def add_message(self, line: int | None, message: str) -> None:
        """Report a change.

        line (int | None): The position in the file, or None for the whole file.
        message (str): What was left out or changed, and why.
        """
        self.messages.append(self._format_message(line, message))

    def make_error(self, line: int | None, cause: str) -> InputError:
        """Create the error that refuses the file.

        line (int | None): The position in the file, or None for the whole file.
        cause (str): What was expected and what was found.
        RETURNS (InputError): The error to raise.
        """
        return InputError(self._format_message(line, cause))


def print_log(log: ConversionLog) -> None:
    """Print a log to standard error.

    log (ConversionLog): The log.
    """
    for message in log.messages:
        print(message, file=sys.stderr)


def select_valid_entities(record: Record, log: ConversionLog) -> list[Entity]:
    """Sort entities and strip their whitespace. Of two that overlap, the first and longest stays.

    record (Record): The record, which is not modified.
    log (ConversionLog): Receives a message for each entity that is left out.
    RETURNS (list[Entity]): Sorted, disjoint, non-empty entities within the text.
    """
    entities: list[Entity] = []
    for start, end, label in sorted(set(record.entities), key=lambda e: (e.start, -e.end, e.label)):
        name = record.text[start:end]
        if start < 0 or not start < end <= len(record.text) or not name.strip():
            message = f"left out the {label} at {start}:{end}, which is empty or outside the text"
            log.add_message(record.line, message)
            continue
        start += len(name) - len(name.lstrip())
        if entities and start < entities[-1].end:
            message = f"left out the {label} {name[:60]!r}, which overlaps another entity"
            log.add_message(record.line, message)
        else:
            entities.append(Entity(start, start + len(name.strip()), label))
    return entities
