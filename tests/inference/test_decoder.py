import numpy as np
import pytest

from spacy_turkish_ner.inference.decoder import Decoder
from spacy_turkish_ner.inference.tags import TagScheme

SCHEME = TagScheme(["A", "B"])


def create_scores(rng):
    return [rng.normal(size=(SCHEME.size,) * rank).astype(np.float32) for rank in (1, 2, 1)]


@pytest.mark.parametrize("seed", range(15))
def test_decoder_equals_enumeration_of_paths(seed, enumerate_paths):
    rng = np.random.default_rng(seed)
    scores, lengths = create_scores(rng), rng.integers(1, 5, size=5 if seed % 3 else 1)
    emissions = rng.normal(size=(lengths.sum(), SCHEME.size)).astype(np.float32) * (1 + seed % 4)
    best_tags, probabilities, marginals = [], [], []
    for sequence in np.split(emissions, lengths.cumsum()[:-1]):
        paths = enumerate_paths(SCHEME, scores, sequence)
        best = max(paths, key=paths.get)
        best_tags += best
        for start, end in zip(*SCHEME.find_spans(np.array(best)), strict=True):
            probabilities.append(
                sum(p for path, p in paths.items() if path[start:end] == best[start:end])
            )
        marginals += [sum(p * np.eye(SCHEME.size)[list(path)] for path, p in paths.items())]

    decoder, groups = Decoder(SCHEME, scores), np.eye(SCHEME.size, dtype=bool)
    assert decoder.find_best_tags(emissions, lengths).tolist() == best_tags
    spans = decoder.find_spans(emissions, lengths)
    np.testing.assert_allclose(spans.probabilities, probabilities, atol=1e-4)
    actual = decoder.compute_marginals(emissions, lengths, groups)
    np.testing.assert_allclose(actual, np.vstack(marginals), atol=1e-4)


def test_decoder_gives_valid_path_for_extreme_emissions():
    emissions = np.zeros((3, SCHEME.size), dtype=np.float32)
    emissions[:, SCHEME.names.index("I-A")] = 1e5
    decoder = Decoder(SCHEME, create_scores(np.random.default_rng(0)))
    spans = decoder.find_spans(emissions, np.array([3]))
    assert [array.tolist() for array in spans[:3]] == [[0], [3], [0]]
    assert spans.probabilities == pytest.approx([1], abs=1e-3)
