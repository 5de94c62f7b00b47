"""Vectors of how often a model gives each word each tag across a corpus.

They carry the evidence of unambiguous contexts over to the contexts that have none.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, ORTH
from spacy.language import Language
from spacy.tokens import Doc

from ...annotations import IOB_INSIDE
from ...errors import InputError
from ...text.keys import fold_words
from ...vectors.importers import to_float16
from ...vectors.table import TableVectors

# Keyed by (surface form, BILUO prefix, label or "").
TagCounts = Counter[tuple[str, str, str]]

# The index adds one if the entity has an earlier token, and two if it has a later one.
_PREFIXES = "ULBIO"
_TEXTS_PER_MEMORY_ZONE = 20_000
_MIN_WORD_COUNT = 2


def count_tags(nlp: Language, texts: Iterable[str]) -> TagCounts:
    """Tag texts, and count each word's tags.

    nlp (Language): A pipeline that sets `doc.ents`.
    texts (Iterable[str]): The texts, which are streamed.
    RETURNS (TagCounts): The frequency of each word with each tag.
    """
    counts: TagCounts = Counter()
    remaining_texts = filter(str.strip, texts)
    for first_text in remaining_texts:
        with nlp.memory_zone():
            docs = nlp.pipe(chain([first_text], islice(remaining_texts, _TEXTS_PER_MEMORY_ZONE)))
            strings = nlp.vocab.strings
            for (orth, prefix_index, label), count in _count_tag_ids(docs).items():
                counts[strings[orth], _PREFIXES[prefix_index], strings[label]] += count
    return counts


def _count_tag_ids(docs: Iterable[Doc]) -> Counter[tuple[int, int, int]]:
    orths, iobs, labels = np.concatenate(
        [doc.to_array([ORTH, ENT_IOB, ENT_TYPE]) for doc in docs]
    ).T
    is_inside = iobs == IOB_INSIDE
    prefix_indices = np.where(labels, is_inside + 2 * np.roll(is_inside, -1), _PREFIXES.index("O"))
    return Counter(zip(orths.tolist(), prefix_indices.tolist(), labels.tolist(), strict=True))


def build_label_share_vectors(counts: TagCounts) -> TableVectors:
    """Turn tag counts into vectors.

    counts (TagCounts): The result of `count_tags`.
    RETURNS (TableVectors): The square roots of a word's relative frequencies: two columns for each
        label (one-token and longer entities), then one for each BILUO prefix.
    """
    labels = sorted({label for _, _, label in counts if label})
    if not labels:
        raise InputError("Expected `model` to find entities in `texts`, got no entity.")
    label_indices = {label: index for index, label in enumerate(labels)}
    row_indices: dict[str, int] = {}
    cells = []
    forms = fold_words([word for word, _, _ in counts])
    for form, ((_, prefix, label), count) in zip(forms, counts.items(), strict=True):
        columns = [2 * len(labels) + _PREFIXES.index(prefix)]
        if label:
            columns.append(2 * label_indices[label] + (prefix != "U"))
        # `İzmir'e` counts for both `izmire` and `izmir`.
        for key in filter(None, dict.fromkeys([form.replace("'", ""), form.partition("'")[0]])):
            row = row_indices.setdefault(key, len(row_indices))
            cells += [(row, column, count) for column in columns]
    cell_rows, cell_columns, cell_counts = np.array(cells).T
    matrix = np.zeros((len(row_indices), 2 * len(labels) + len(_PREFIXES)), dtype=np.float32)
    np.add.at(matrix, (cell_rows, cell_columns), cell_counts)
    totals = matrix[:, 2 * len(labels) :].sum(axis=1)
    if totals.max() < _MIN_WORD_COUNT:
        raise InputError(
            f"Expected a word to occur {_MIN_WORD_COUNT} times in `texts`, got at most "
            f"{totals.max():.0f}."
        )
    rows = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals >= _MIN_WORD_COUNT)]
    # Adding one to the denominator shrinks the shares of rare words toward zero.
    shares = np.sqrt(matrix[rows] / (totals[rows, None] + 1))
    words = list(row_indices)
    return TableVectors(keys="folded", words=[words[row] for row in rows], rows=to_float16(shares))
