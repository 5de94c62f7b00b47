"""Imports vectors from the formats of other tools."""

import codecs
import pickle
import struct
from pathlib import Path
from typing import Any

import numpy as np
import smart_open
import spacy
from spacy.training.initialize import read_vectors

from ..errors import InputError, import_optional_module
from .base import WordVectors
from .floret import FLORET_SETTINGS, FloretVectors
from .options import VectorFormat
from .rows import EmbeddingMatrix
from .table import TableVectors

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_MAX_LINE_BYTES = 100_000
# What gensim and spaCy raise on a truncated file or one in another format.
_READ_ERRORS = (
    OSError,
    ValueError,
    TypeError,
    EOFError,
    AssertionError,
    NotImplementedError,
    pickle.UnpicklingError,
    struct.error,
)


def import_vectors(source: str, *, file_format: VectorFormat | None, keys: str) -> WordVectors:
    """Read vectors that another tool saved. Nothing is downloaded.

    source (str): A local file, or a spaCy pipeline's package name or directory.
    file_format (VectorFormat | None): None detects any format but gensim's, which is a pickle.
    keys (str): The name of the key normalization that the vectors were trained with.
    RETURNS (WordVectors): The vectors, in float16 unless they are floret's.
    """
    # gensim opens a URL if it is given one, and an absolute path is never a URL.
    path = Path(source).absolute()
    is_pipeline = file_format in (None, VectorFormat.SPACY) and not path.is_file()
    if not (path.is_dir() or spacy.util.is_package(source) if is_pipeline else path.is_file()):
        raise InputError(
            f"Expected `source` to be a local file or an installed spaCy pipeline, got {source!r}."
        )
    file_format = VectorFormat.SPACY if is_pipeline else file_format or _detect_format(path)
    try:
        if file_format == VectorFormat.SPACY:
            return _read_spacy_pipeline(source, keys)
        return _read_file(path, file_format, keys)
    except InputError:
        raise
    except _READ_ERRORS as error:
        raise InputError(f"Cannot read {source} as {file_format} vectors: {error}") from error


def convert_gensim_vectors(vectors: Any, keys: str) -> TableVectors:
    """Copy gensim's vectors into a float16 table.

    vectors (Any): A `KeyedVectors` or `FastTextKeyedVectors` object.
    keys (str): The name of the key normalization.
    RETURNS (TableVectors): The table, without the words that were truncated inside a character.
    """
    words = {
        index: str(word)
        for index, word in enumerate(vectors.index_to_key)
        # gensim leaves None in the place of a duplicate word.
        if word is not None and not _is_truncated(str(word))
    }
    has_ngrams = getattr(vectors, "bucket", 0) and vectors.max_n
    return TableVectors(
        keys=keys,
        words=list(words.values()),
        rows=to_float16(vectors.vectors[list(words)]),
        ngrams=to_float16(vectors.vectors_ngrams) if has_ngrams else None,
        ngram_sizes=(vectors.min_n, vectors.max_n) if has_ngrams else (0, 0),
    )


def to_float16(matrix: Any) -> EmbeddingMatrix:
    """Store a matrix in half precision.

    matrix (Any): An array, or a list of rows.
    RETURNS (EmbeddingMatrix): The float16 rows.
    """
    return EmbeddingMatrix(np.asarray(matrix, dtype=np.float16))


def _is_truncated(word: str) -> bool:
    """word2vec cuts long words at a byte limit. Any other invalid UTF-8 raises an error."""
    encoded = word.encode(errors="surrogateescape")
    _, decoded_byte_count = codecs.utf_8_decode(encoded, "strict", False)
    return decoded_byte_count < len(encoded)


def _read_first_lines(path: Path) -> tuple[bytes, bytes]:
    with smart_open.open(path, "rb") as file:
        return file.readline(_MAX_LINE_BYTES), file.readline(_MAX_LINE_BYTES)


def _detect_format(path: Path) -> VectorFormat:
    header, first_row = _read_first_lines(path)
    if header.startswith(_FASTTEXT_MAGIC):
        return VectorFormat.FASTTEXT
    if header.startswith(pickle.PROTO):
        raise InputError(
            f"{path} is a pickle, and loading one can run any code. If gensim wrote it and you "
            "trust it, add --format gensim."
        )
    if len(header.split()) == 2 + len(FLORET_SETTINGS) and header.split()[-1] == b">":
        return VectorFormat.FLORET
    numbers = first_row.partition(b" ")[2]
    is_text = numbers and not numbers.translate(None, b"0123456789.eE+- \t\r\n")
    return VectorFormat.WORD2VEC_TEXT if is_text else VectorFormat.WORD2VEC_BINARY


def _read_spacy_pipeline(name: str, keys: str) -> WordVectors:
    vocab = spacy.load(name).vocab
    table: Any = vocab.vectors
    if not table.size:
        raise InputError(f"Expected the pipeline {name} to have word vectors, got an empty table.")
    if table.mode == "floret":
        settings = {setting: getattr(table, setting) for setting in FLORET_SETTINGS}
        return FloretVectors(keys=keys, data=table.data, settings=settings)
    entries = sorted(
        (row, vocab.strings[key]) for key, row in table.key2row.items() if key in vocab.strings
    )
    rows, words = zip(*entries, strict=True)
    return TableVectors(keys=keys, words=list(words), rows=to_float16(table.data[list(rows)]))


def _read_file(path: Path, file_format: VectorFormat, keys: str) -> WordVectors:
    if file_format == VectorFormat.FLORET:
        data, _, settings = read_vectors(path, 0, mode="floret")
        return FloretVectors(
            keys=keys, data=data, settings={name: settings[name] for name in FLORET_SETTINGS}
        )
    models = import_optional_module("gensim.models", "vectors")
    if file_format == VectorFormat.FASTTEXT:
        vectors = models.fasttext.load_facebook_vectors(str(path))
    elif file_format == VectorFormat.GENSIM:
        model = models.KeyedVectors.load(str(path))
        vectors = getattr(model, "wv", model)
    else:
        header, _ = _read_first_lines(path)
        vectors = models.KeyedVectors.load_word2vec_format(
            str(path),
            binary=file_format == VectorFormat.WORD2VEC_BINARY,
            no_header=len(header.split()) != 2,
            unicode_errors="surrogateescape",
        )
    return convert_gensim_vectors(vectors, keys)
