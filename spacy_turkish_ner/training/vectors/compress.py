"""Fits one small int8 table to any word vectors."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import spacy
import torch
from torch.nn.functional import embedding_bag
from tqdm import trange

from ...arrays import concatenate_ranges
from ...errors import InputError
from ...pipeline.lookup import find_recognizer
from ...text.casing import lowercase_text
from ...vectors.ngrams import hash_ngrams
from ...vectors.reduction import reduce_dimensions
from ...vectors.rows import EmbeddingMatrix
from ...vectors.storage import load_vectors
from ...vectors.table import TableVectors
from .counts import load_surface_forms

_NGRAM_SIZES = (4, 5)
_MIN_NGRAM_SHARE = 0.2
_MAX_NGRAM_ROWS_PER_WORD = 4
_BYTES_PER_SCALE = 4
_BYTES_PER_KEY = 13
_BATCH_SIZE = 4096
_NGRAM_EPOCHS = 6


def compress_vectors(
    sources: Sequence[tuple[Path, float]],
    *,
    megabytes: float,
    width: int,
    counts_directory: Path | None = None,
) -> TableVectors:
    """Concatenate weighted vectors, reduce their dimensions and quantize them.

    The most frequent words get a row each. N-gram rows, fitted to all words, build the others.

    sources (Sequence[tuple[Path, float]]): Directories of vectors or of trained pipelines, each
        with its weight.
    megabytes (float): The size of the result.
    width (int): The maximum number of dimensions.
    counts_directory (Path | None): The output of `vectors count`, which gives the vocabulary.
        None takes the vocabulary of the first source.
    RETURNS (TableVectors): The int8 table.
    """
    if counts_directory is not None:
        surface_forms, max_word_rows = load_surface_forms(counts_directory)
        keys = "folded"
    else:
        first_path = sources[0][0]
        if _is_pipeline(first_path) or not (first_vectors := load_vectors(first_path)).words:
            raise InputError(f"Expected --counts, because {first_path} has no word list.")
        surface_forms = {word: word for word in first_vectors.words}
        keys, max_word_rows = first_vectors.keys, len(surface_forms)

    words, queries = list(surface_forms), list(surface_forms.values())
    matrices = [_embed_words(_load_embedder(path), queries) * weight for path, weight in sources]
    targets = reduce_dimensions(np.hstack(matrices), width)
    total_bytes = megabytes * 1e6
    ngram_bytes = targets.shape[1] + _BYTES_PER_SCALE
    word_bytes = ngram_bytes + _BYTES_PER_KEY
    word_rows = min(max_word_rows, int(total_bytes * (1 - _MIN_NGRAM_SHARE) / word_bytes))
    if word_rows < 1:
        raise InputError(
            f"Expected `megabytes` to fit at least one word of {word_bytes} bytes, got {megabytes}."
        )
    ngram_rows = int((total_bytes - word_rows * word_bytes) / ngram_bytes)
    ngram_rows = max(1, min(ngram_rows, _MAX_NGRAM_ROWS_PER_WORD * len(words)))
    return TableVectors(
        keys=keys,
        words=words[:word_rows],
        rows=EmbeddingMatrix.quantize_rows(targets[:word_rows]),
        ngrams=EmbeddingMatrix.quantize_rows(_fit_ngrams(words, targets, ngram_rows)),
        ngram_sizes=_NGRAM_SIZES,
    )


def _is_pipeline(directory: Path) -> bool:
    return (directory / "config.cfg").exists()


def _load_embedder(directory: Path) -> Callable[[Sequence[str]], np.ndarray]:
    if not _is_pipeline(directory):
        return load_vectors(directory).embed_words
    tagger = find_recognizer(spacy.load(directory)).model.get_tagger()
    # One row serves every letter case of a word, so the encoder must not see capitals.
    return lambda words: tagger.embed_words(list(map(lowercase_text, words)))


def _embed_words(embed: Callable[[Sequence[str]], np.ndarray], words: list[str]) -> np.ndarray:
    """Centered vectors with a mean norm of one, so that the weights of sources are comparable."""
    starts = trange(0, len(words), _BATCH_SIZE, desc="Looking up", unit="batch", disable=None)
    matrix = np.vstack([embed(words[start : start + _BATCH_SIZE]) for start in starts])
    matrix -= matrix.mean(axis=0)
    return matrix / max(float(np.linalg.norm(matrix, axis=1).mean()), 1e-9)


def _fit_ngrams(words: list[str], targets: np.ndarray, row_count: int) -> np.ndarray:
    """Minimize the squared error between each word's mean n-gram row and its target."""
    hashes, counts = hash_ngrams(words, *_NGRAM_SIZES)
    ids, starts = torch.from_numpy(hashes % row_count), np.cumsum(counts) - counts
    rows = torch.zeros(row_count, targets.shape[1], requires_grad=True)
    optimizer = torch.optim.Adagrad([rows], lr=float(targets.std()))
    rng = np.random.default_rng(0)
    batch_count = len(words) // _BATCH_SIZE // 2 + 1
    for _ in trange(_NGRAM_EPOCHS, desc="Fitting n-grams", unit="epoch", disable=None):
        for batch in np.array_split(rng.permutation(len(words)), batch_count):
            offsets = torch.from_numpy(np.cumsum(counts[batch]) - counts[batch])
            means = embedding_bag(
                ids[concatenate_ranges(starts[batch], counts[batch])], rows, offsets
            )
            (means - torch.from_numpy(targets[batch])).square().sum().backward()
            optimizer.step()
            optimizer.zero_grad()
    return rows.detach().numpy()
