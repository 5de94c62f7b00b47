"""Decides what to remove from the strings of a record."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, repeat, tee
from typing import NamedTuple

from spacy.language import Language

from ...entity import Entity, ScoredEntities
from ...errors import InputError
from ...inference.predictor import NameRanges
from ...pipeline.tagging import find_name_ranges
from ...text.base_names import PERSON_LABELS
from ...text.casing import fold_text
from ...text.identifiers.finder import IDENTIFIER_LABELS, find_identifiers
from .fields import find_person_fields
from .labels import resolve_labels
from .mentions import MentionFinder
from .numbering import assign_numbers
from .overlaps import resolve_overlaps, split_ranges
from .replacements import Replacement

# Chosen on the dev sets by `benchmarks/redaction.py tune`.
DEFAULT_THRESHOLD = 0.03
# A less likely range is removed where it stands, but not searched for in the rest of the record.
_MIN_PROPAGATION_PROBABILITY = 0.3
_MENTION_CONFIDENCE = 0.5

_FIELD_WORD_BOUNDARY = re.compile(r"[_.:]|(?<=[a-z])(?=[A-Z])")
# Counts, post IDs and timestamps, which fill most other columns and need no rules.
_METADATA_VALUE = re.compile(
    r"\d{0,6}|\d{17,19}|\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d[\d:.+Z-]{0,16})?", re.ASCII
)


class RedactionRecord(NamedTuple):
    """Strings that belong together: a row of a table, or a whole document.

    texts (Sequence[str]): The strings that the model reads.
    other_strings (Sequence[str]): Strings that only lose identifiers and the other mentions of
        the names in the record.
    field_names (Sequence[str]): The column or key of each of `other_strings`, if known. It is
        read as a form's field: `vergi_no` marks a tax ID, and `Ad Soyad` a person.
    """

    texts: Sequence[str]
    other_strings: Sequence[str] = ()
    field_names: Sequence[str] = ()


class RedactedRecord(NamedTuple):
    """The replacements for a `RedactionRecord`.

    texts (list[list[Replacement]]): The disjoint replacements of each text, in order.
    other_strings (list[list[Replacement]]): The same for each other string.
    counts (Counter[str]): The number of replacements of each label.
    entities (list[ScoredEntities]): What `predict_texts` gives for each text before redaction.
    """

    texts: list[list[Replacement]]
    other_strings: list[list[Replacement]]
    counts: Counter[str]
    entities: list[ScoredEntities]


class _String(NamedTuple):
    text: str
    folded_text: str
    names: ScoredEntities
    marginal_ranges: ScoredEntities
    identifiers: list[Entity]


class Redactor:
    """Finds the names and identifiers to remove. It keeps no state between records.

    nlp (Language): The pipeline that finds the names.
    labels (str | Iterable[str]): Comma-separated labels in any letter case. `personal` is PERSON
        and every identifier, and `all` is every label and every identifier.
    numbered (bool): Whether a placeholder has a number for each entity of a record.
    threshold (float): The marginal probability from which a token counts as a name.
    RAISES (InputError): If a label is empty or unknown, or `nlp` cannot supply it.
    """

    def __init__(
        self,
        nlp: Language,
        labels: str | Iterable[str],
        numbered: bool = False,
        *,
        threshold: float = DEFAULT_THRESHOLD,
    ) -> None:
        self.nlp = nlp
        self.labels = resolve_labels(nlp, labels)
        self.numbered = numbered
        self.threshold = threshold
        self._person_label = next(filter(self.labels.__contains__, PERSON_LABELS), None)
        self._has_identifier_labels = not self.labels.isdisjoint(IDENTIFIER_LABELS)

    def redact_records(self, records: Iterable[RedactionRecord]) -> Iterator[RedactedRecord]:
        """Find the replacements of each record.

        records (Iterable[RedactionRecord]): The records. They are read a batch ahead.
        YIELDS (RedactedRecord): The result for each record, in order.
        RAISES (InputError): If a text is longer than `nlp.max_length`.
        """
        records, tagged_records = tee(records)
        texts = chain.from_iterable(record.texts for record in tagged_records)
        valid_texts = map(self._validate_text, texts)
        names = find_name_ranges(self.nlp, valid_texts, self.labels, self.threshold)
        for record in records:
            yield self._redact_record(record, list(islice(names, len(record.texts))))

    def _validate_text(self, text: str) -> str:
        if len(text) > self.nlp.max_length:
            raise InputError(
                f"Expected a text of at most {self.nlp.max_length:,} characters, got {len(text):,}."
            )
        return text

    def _redact_record(
        self, record: RedactionRecord, predictions: list[NameRanges]
    ) -> RedactedRecord:
        strings = [
            self._apply_rules(text, self._select_entities(entities), ranges)
            for text, (ranges, entities) in zip(record.texts, predictions, strict=True)
        ]
        for text, field_name in zip(
            record.other_strings, record.field_names or repeat(""), strict=False
        ):
            strings.append(self._apply_rules(text, {}, {}, field_name))
        finder = MentionFinder()
        for string in strings:
            for start, end, label in string.names:
                finder.add_name(string.text[start:end], label, has_exact_bounds=True)
            for entity, probability in string.marginal_ranges.items():
                if probability >= _MIN_PROPAGATION_PROBABILITY and entity not in string.names:
                    name = string.text[entity.start : entity.end]
                    finder.add_name(name, entity.label, has_exact_bounds=False)
        replacements = [_find_replacements(string, finder) for string in strings]
        if self.numbered:
            replacements = _add_numbers(strings, replacements)
        counts = Counter([item.label for items in replacements for item in items])
        text_count = len(record.texts)
        entities = [prediction.entities for prediction in predictions]
        return RedactedRecord(
            replacements[:text_count], replacements[text_count:], counts, entities
        )

    def _select_entities(self, entities: ScoredEntities) -> ScoredEntities:
        return {entity: score for entity, score in entities.items() if entity.label in self.labels}

    def _apply_rules(
        self,
        text: str,
        names: ScoredEntities,
        marginal_ranges: ScoredEntities,
        field_name: str = "",
    ) -> _String:
        if _METADATA_VALUE.fullmatch(text):
            return _String(text, text.lower(), names, marginal_ranges, [])
        prefix = _format_field_name(field_name)
        shift, folded_line = len(prefix), fold_text(prefix + text)
        identifiers = []
        if self._has_identifier_labels:
            identifiers = [
                Entity(max(start - shift, 0), end - shift, label)
                for start, end, label in find_identifiers(prefix + text, folded_line)
                if label in self.labels and end > shift
            ]
        if self._person_label:
            for start, end in find_person_fields(folded_line):
                names[Entity(start - shift, end - shift, self._person_label)] = 1.0
        if len(names) > 1:
            marginal_ranges = split_ranges(text, marginal_ranges, names)
        return _String(text, folded_line[shift:], names, marginal_ranges, identifiers)


@lru_cache(maxsize=1000)
def _format_field_name(field_name: str) -> str:
    """Write a column name as a form does: `vergi_no` gives `vergi no: `."""
    return field_name and f"{_FIELD_WORD_BOUNDARY.sub(' ', field_name)}: "


def _find_replacements(string: _String, finder: MentionFinder) -> list[Replacement]:
    text, folded_text, names, marginal_ranges, identifiers = string
    names = marginal_ranges | names
    if finder.has_names:
        for mention in finder.find_mentions(text, folded_text):
            names.setdefault(mention, _MENTION_CONFIDENCE)
    if not (names or identifiers):
        return []
    return [
        Replacement(*entity, f"[{entity.label}]", confidence)
        for entity, confidence in resolve_overlaps(text, identifiers, names).items()
    ]


def _add_numbers(
    strings: list[_String], replacements: list[list[Replacement]]
) -> list[list[Replacement]]:
    mentions = [
        (string.text[item.start : item.end], item.label)
        for string, items in zip(strings, replacements, strict=True)
        for item in items
    ]
    exact_names = [string.text[start:end] for string in strings for start, end, _ in string.names]
    numbers = iter(assign_numbers(mentions, exact_names))
    return [
        [item._replace(placeholder=f"[{item.label}_{next(numbers)}]") for item in items]
        for items in replacements
    ]
