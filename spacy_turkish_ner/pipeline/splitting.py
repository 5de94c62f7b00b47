"""Splits tokens of a document, and keeps its annotations on the same characters."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from spacy.attrs import (
    DEP,
    ENT_IOB,
    LEMMA,
    MORPH,
    NORM,
    ORTH,
    POS,
    SENT_START,
    SPACY,
    TAG,
)
from spacy.tokens import Doc, Token

# The parts of each token to split, by token index in ascending order.
Splits = Mapping[int, Sequence[str]]


def expand_tokens(
    words: list[Any], spaces: list[Any], splits: Splits
) -> tuple[list[Any], list[Any]]:
    """Apply splits to parallel lists of tokens and trailing spaces.

    words (list): The tokens, as strings or hashes.
    spaces (list): What follows each.
    splits (Splits): The tokens to replace.
    RETURNS (tuple[list, list]): The new lists, with "" after each part but a token's last.
    """
    new_words, new_spaces, position = [], [], 0
    for index, parts in splits.items():
        new_words += [*words[position:index], *parts]
        new_spaces += [*spaces[position:index], *[""] * (len(parts) - 1), spaces[index]]
        position = index + 1
    return new_words + words[position:], new_spaces + spaces[position:]


def split_tokens(doc: Doc, splits: Splits) -> Doc:
    """Split tokens, in linear time if the document has no annotations.

    doc (Doc): The document.
    splits (Splits): The tokens to replace.
    RETURNS (Doc): A new document if it had only tokens, and otherwise `doc` itself.
    """
    array = doc.to_array([ORTH, SPACY, NORM, SENT_START, DEP, ENT_IOB, LEMMA, MORPH, POS, TAG])
    has_annotations = doc.spans or doc.user_data or doc.cats or doc.tensor.size
    if has_annotations or array[:, 4:].any():
        split_tokens_in_place(doc, splits)
        return doc
    orths, spaces = array[:, :2].T.tolist()
    new_doc = Doc(doc.vocab, *expand_tokens(orths, spaces, splits))
    new_doc._context = doc._context  # type: ignore[attr-defined]  # for `as_tuples`
    values: Any = new_doc.to_array([NORM, SENT_START])
    position = shift = 0
    for index, parts in [*splits.items(), (len(doc), ())]:
        values[position + shift : index + shift] = array[position:index, 2:4]
        if parts:
            values[index + shift : index + shift + len(parts), 1] = np.array(
                _list_sentence_starts(doc[index], len(parts)), np.uint64
            )
        position, shift = index + 1, shift + len(parts) - 1
    return new_doc.from_array([NORM, SENT_START], values)


def split_tokens_in_place(doc: Doc, splits: Splits) -> None:
    """Split tokens with spaCy's retokenizer, which walks the whole document for each.

    doc (Doc): The document to modify.
    splits (Splits): The tokens to replace.
    """
    # The retokenizer leaves span groups on their old token indices.
    groups = [
        (group, [(span.start_char, span.end_char, span) for span in group])
        for group in doc.spans.values()
    ]
    with doc.retokenize() as retokenizer:
        for index, parts in splits.items():
            token, added_count = doc[index], len(parts) - 1
            head = (token, 0) if token.head == token else token.head
            # New tokens keep whatever was stored at their index, unless they are given values.
            attributes: dict[Any, Any] = {
                "TAG": [token.tag] * len(parts),
                "POS": [token.pos] * len(parts),
                "MORPH": [str(token.morph)] * len(parts),
                "ENT_TYPE": [0] * len(parts),
                "DEP": [token.dep_] + ["flat" if token.dep else ""] * added_count,
                "SENT_START": _list_sentence_starts(token, len(parts)),
            }
            retokenizer.split(token, list(parts), [head] + [(token, 0)] * added_count, attributes)
    for group, spans in groups:
        for index, (start, end, span) in enumerate(spans):
            if start < end:
                group[index] = doc.char_span(start, end, span.label, span.kb_id, span_id=span.id)


def _list_sentence_starts(token: Token, part_count: int) -> list[int]:
    """SENT_START for each part: 1 for a start, -1 for none, and 0 where it is undecided."""
    first = {True: 1, False: -1, None: 0}[token.is_sent_start]
    values = [first] + [min(first, 0)] * (part_count - 1)
    return [value % 2**64 for value in values]  # spaCy takes attributes as uint64
