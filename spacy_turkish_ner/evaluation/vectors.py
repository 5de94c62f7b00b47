"""Nearest neighbours, word similarity and morph boundaries."""

import re
from itertools import accumulate
from pathlib import Path

import numpy as np
from spacy.scorer import PRFScore
from spacy.util import minibatch

from ..errors import InputError, import_optional_module
from ..io.files import read_lines
from ..text.keys import KEY_FUNCTIONS
from ..vectors.base import WordVectors

_BATCH_SIZE = 2000
_RATED_PAIR = re.compile(
    r'\s*"?([^\s;,"]+)"?[\s;,]+"?([^\s;,"]+)"?[\s;,]+"?(-?\d+(?:[.,]\d+)?)"?[\s;,]*'
)
_MORPHO_CHALLENGE_LETTERS = str.maketrans("CISGOU", "çışğöü")


def find_neighbours(vectors: WordVectors, word: str, count: int) -> list[tuple[str, float]]:
    """Find the words with the highest cosine similarity to a word.

    vectors (WordVectors): Vectors that have a word list.
    word (str): The query, as typed.
    count (int): The maximum number of results.
    RETURNS (list[tuple[str, float]]): Keys and similarities, the most similar first.
    """
    query_key = KEY_FUNCTIONS[vectors.keys]([word])[0]
    keys = [key for key in vectors.words if key != query_key]
    if not keys:
        raise InputError(f"Expected `vectors` to list other words, got {vectors.kind} vectors.")
    query = _normalize_rows(vectors.embed_words([word]))[0]
    if not query.any():
        raise InputError(f"Expected `word` to have a vector, got the unknown word {word!r}.")
    similarities = np.concatenate(
        [
            _normalize_rows(vectors.embed_keys(batch)) @ query
            for batch in minibatch(keys, _BATCH_SIZE)
        ]
    )
    return [(keys[row], float(similarities[row])) for row in np.argsort(-similarities)[:count]]


def score_similarity(vectors: WordVectors, path: Path) -> dict[str, float]:
    """Correlate cosine similarities with ratings. A pair with an unknown word has similarity 0.

    vectors (WordVectors): The vectors to score.
    path (Path): Lines of two words and a rating, optionally below a header.
    RETURNS (dict[str, float]): Spearman's correlation, and the share of pairs with two vectors.
    """
    pairs = []
    for line_number, line in enumerate(read_lines(path), start=1):
        if match := _RATED_PAIR.fullmatch(line):
            pairs.append(match.groups())
        elif pairs and line.strip(" \t;,"):
            raise InputError.from_line(
                path, line_number, f"expected two words and a rating, got {line[:80]!r}"
            )
    if len(pairs) < 2:
        raise InputError(
            f"Expected at least 2 lines of two words and a rating in {path}, got {len(pairs)}."
        )
    *word_columns, ratings = zip(*pairs, strict=True)
    left, right = (_normalize_rows(vectors.embed_words(words)) for words in word_columns)
    cosines = (left * right).sum(axis=1)
    correlation = import_optional_module("scipy.stats", "vectors").spearmanr(
        cosines, [float(rating.replace(",", ".")) for rating in ratings]
    )
    return {"spearman": float(correlation.statistic), "pairs_covered": float((cosines != 0).mean())}


def score_segmentation(vectors: WordVectors, path: Path) -> dict[str, float]:
    """Score morph boundaries against the closest reference analysis of each word.

    vectors (WordVectors): morph2vec vectors.
    path (Path): A Morpho Challenge file: a word, a tab and comma-separated analyses.
    RETURNS (dict[str, float]): Precision, recall and F1 as `p`, `r` and `f`.
    """
    if not hasattr(vectors, "segment_word"):
        raise InputError(f"Expected morph2vec vectors for --segmentation, got {vectors.kind}.")
    score = PRFScore()
    for line_number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        word, _, analyses = line.partition("\t")
        if not analyses:
            raise InputError.from_line(
                path, line_number, f"expected a word, a tab and its analyses, got {line[:80]!r}"
            )
        key = KEY_FUNCTIONS[vectors.keys]([word.translate(_MORPHO_CHALLENGE_LETTERS)])[0]
        predicted = _find_boundaries(vectors.segment_word(key))
        references = [
            _find_boundaries(
                [part.split(":")[0] for part in analysis.split() if not part.startswith("~")]
            )
            for analysis in analyses.split(",")
        ]
        score.score_set(predicted, min(references, key=lambda other: len(other ^ predicted)))
    return score.to_dict()


def _normalize_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def _find_boundaries(morphs: list[str]) -> set[int]:
    return set(accumulate(map(len, morphs[:-1])))
