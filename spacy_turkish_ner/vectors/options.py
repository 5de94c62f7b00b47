"""The choices of the `vectors` commands, importable without any vector library."""

from enum import StrEnum


class VectorAlgorithm(StrEnum):
    """The algorithms that train vectors on raw text."""

    WORD2VEC = "word2vec"
    FASTTEXT = "fasttext"
    MORPH2VEC = "morph2vec"


class VectorFormat(StrEnum):
    """The formats of other tools that can be imported."""

    FASTTEXT = "fasttext"
    WORD2VEC_TEXT = "word2vec-text"
    WORD2VEC_BINARY = "word2vec-binary"
    GENSIM = "gensim"
    FLORET = "floret"
    SPACY = "spacy"


class KeyNormalization(StrEnum):
    """The names of `text.keys.KEY_FUNCTIONS`."""

    FOLDED = "folded"
    MASKED = "masked"
    CASED = "cased"
