"""Reads the tokens of spaCy documents."""

from collections.abc import Iterable

from spacy.attrs import IDX, ORTH
from spacy.tokens import Doc

from ..inference.sequences import Sequences
from ..text.normalization import Tokens


def extract_tokens(doc: Doc) -> Tokens:
    """Copy a document's tokens into plain lists.

    doc (Doc): The document.
    RETURNS (Tokens): Its tokens and their offsets.
    """
    orths, starts = doc.to_array([ORTH, IDX]).T.tolist()
    return Tokens(list(map(doc.vocab.strings.__getitem__, orths)), starts)


def extract_sequences(docs: Iterable[Doc]) -> Sequences:
    """Get the words that the network reads in some documents.

    docs (Iterable[Doc]): The documents.
    RETURNS (Sequences): Their words, in the order of the model's emissions.
    """
    return Sequences(list(map(extract_tokens, docs)))
