"""Reads reference tags from examples, by character offsets."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from spacy.attrs import ENT_IOB, IDX, LENGTH
from spacy.training import Example

from ..entity import UNANNOTATED, Entity
from ..errors import InputError
from ..inference.sequences import Sequences
from ..inference.tags import UNKNOWN, TagScheme


def get_gold_tags(
    entities: Sequence[Iterable[Entity]], sequences: Sequences, scheme: TagScheme
) -> np.ndarray:
    """Convert entities to a tag for each word of a batch.

    entities (Sequence[Iterable[Entity]]): The reference entities of each text.
    sequences (Sequences): The texts.
    scheme (TagScheme): The tags.
    RETURNS (np.ndarray): The tags. They are UNKNOWN under an `UNANNOTATED` range, and under an
        entity that the network cannot predict because it ends inside a word or crosses a line.
    """
    tags = np.full(len(sequences.batch.words), scheme.outside)
    for text_index, text_entities in enumerate(entities):
        for start, end, label in text_entities:
            first, stop, is_aligned = sequences.find_words(text_index, start, end)
            if label == UNANNOTATED or not is_aligned:
                tags[first:stop] = UNKNOWN
            elif label in scheme.labels:
                scheme.write_entity(tags, first, stop, label)
            else:
                raise InputError(
                    f"Expected a label among {scheme.labels}, got {label!r}. Call "
                    f"add_label({label!r}), or list it under `labels` in [initialize]."
                )
    return tags


def get_reference_entities(example: Example) -> Iterator[Entity]:
    """Read an example's annotations.

    example (Example): The example.
    YIELDS (Entity): Its entities and its `UNANNOTATED` ranges, with offsets in the predicted text.
    """
    reference, predicted = example.reference, example.predicted
    if not len(reference) or not len(predicted):
        return
    if reference[-1:].end_char == predicted[-1:].end_char:
        spans, tokens = reference.ents, reference.to_array([IDX, LENGTH, ENT_IOB])
        unannotated = tokens[tokens[:, 2] == 0, :2].tolist()
    else:  # the texts differ in whitespace, and spaCy's alignment is far slower
        spans, tags = example.get_aligned_ents_and_ner()
        unannotated = [(token.idx, len(token)) for token in predicted if tags[token.i] is None]
    yield from (Entity(start, start + length, UNANNOTATED) for start, length in unannotated)
    yield from (Entity(span.start_char, span.end_char, span.label_) for span in spans)
