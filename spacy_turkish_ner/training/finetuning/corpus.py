"""Merges a user's labels with the bundled model's predictions, into tagged sequences."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from ...entity import Entity
from ...evaluation.example import EvaluationExample, find_overlapping
from ...inference.tags import UNKNOWN, TagScheme
from ...models.docs import extract_sequences
from ...pipeline.gold import get_gold_tags
from ...text.keys import make_folded_keys

# A prefix of this length is a usual stemmer for Turkish.
_STEM_LENGTH = 5
# The CRF's time for a batch is that of its longest sequence.
_MAX_SEQUENCE_LENGTH = 100
# With more distinct names than this, a type's absence from the data is not a correction.
_MAX_CORRECTED_NAMES = 4


class TaggedSequence(NamedTuple):
    """One line of a training text.

    words (list[str]): The words that the network reads.
    tags (np.ndarray): The target tag of each word, or UNKNOWN.
    bundled_tags (np.ndarray): The bundled model's tag of each word, in the same scheme.
    """

    words: list[str]
    tags: np.ndarray
    bundled_tags: np.ndarray


def make_stems(words: Sequence[str]) -> list[str]:
    """Normalize words so that most inflections and spellings of one word are equal.

    words (Sequence[str]): Words as they were typed.
    RETURNS (list[str]): A prefix of each folded word.
    """
    return [key[:_STEM_LENGTH] for key in make_folded_keys(words)]


def find_unlabelled_types(
    examples: Sequence[EvaluationExample], bundled_labels: Collection[str]
) -> set[str]:
    """Find the bundled types that the annotator did not label, as opposed to corrected.

    A type that the data lacks is unlabelled. The exception is data with bundled types only, from
    which a few names of that type are missing: those were false positives.

    examples (Sequence[EvaluationExample]): The user's entities and the bundled model's predictions.
    bundled_labels (Collection[str]): The bundled model's types.
    RETURNS (set[str]): The types whose predictions are to be added to the data.
    """
    labels = {entity.label for example in examples for entity in example.reference}
    absent_labels = set(bundled_labels) - labels
    if not labels <= set(bundled_labels):
        return absent_labels
    names = defaultdict(set)
    for example in examples:
        for entity in example.predicted:
            names[entity.label].add(_make_entity_stem(example, entity))
    return {label for label in absent_labels if not 0 < len(names[label]) <= _MAX_CORRECTED_NAMES}


def estimate_novelty(examples: Sequence[EvaluationExample], label: str) -> float:
    """Estimate how often an entity in new text is neither in the data nor a name to the model.

    This is the Good-Turing estimate: the share of entities that occur only once.

    examples (Sequence[EvaluationExample]): The user's entities and the bundled model's predictions.
    label (str): The entity type.
    RETURNS (float): Near 0 for names and closed lists, and near 1 for open classes of nouns.
    """
    counts: Counter[str] = Counter()
    undetected_stems = set()
    for example in examples:
        predicted = list(example.predicted)
        for entity in example.reference:
            if entity.label == label:
                counts[stem := _make_entity_stem(example, entity)] += 1
                if not find_overlapping(predicted, entity):
                    undetected_stems.add(stem)
    return sum(counts[stem] == 1 for stem in undetected_stems) / max(counts.total(), 1)


def create_sequences(
    nlp: Language,
    examples: Sequence[EvaluationExample],
    scheme: TagScheme,
    unlabelled_types: Collection[str],
) -> Iterator[TaggedSequence]:
    """Tokenize and tag the training texts.

    nlp (Language): A pipeline that tokenizes as the fine-tuned one will.
    examples (Sequence[EvaluationExample]): The user's entities and the bundled model's predictions.
    scheme (TagScheme): The tags to train.
    unlabelled_types (Collection[str]): The types whose predictions become targets, where they do
        not overlap a user's entity.
    YIELDS (TaggedSequence): Each line, in parts if it is long.
    """
    sequences = extract_sequences(nlp.pipe(example.text for example in examples))
    predictions = [[e for e in x.predicted if e.label in scheme.labels] for x in examples]
    targets = [
        [
            *example.unannotated,
            *example.reference,
            *(
                entity
                for entity in example.predicted
                if entity.label in unlabelled_types
                and not find_overlapping(example.reference, entity)
            ),
        ]
        for example in examples
    ]
    tags, bundled_tags = (get_gold_tags(x, sequences, scheme) for x in (targets, predictions))
    start = 0
    for line_end in sequences.batch.lengths.cumsum().tolist():
        while start < line_end:
            end = min(start + _MAX_SEQUENCE_LENGTH, line_end)
            while end < line_end and tags[end] not in (scheme.outside, UNKNOWN):
                end += 1
            part = slice(start, end)
            yield TaggedSequence(sequences.batch.words[part], tags[part], bundled_tags[part])
            start = end


def _make_entity_stem(example: EvaluationExample, entity: Entity) -> str:
    return " ".join(make_stems(example.text[entity.start : entity.end].split()))
