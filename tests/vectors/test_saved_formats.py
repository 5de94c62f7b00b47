import numpy as np
import pytest

from spacy_turkish_ner.vectors.storage import load_vectors


@pytest.mark.parametrize("kind", ["word2vec", "fasttext", "morph2vec"])
def test_load_vectors_reproduces_embeddings_of_format_1(kind, root):
    directory = root / "tests/fixtures/vectors-format-1"
    vectors = load_vectors(directory / kind).embed_words(
        ["bugün", "Ankara", "görülmemiş", "gidiyorum"]
    )
    np.testing.assert_allclose(vectors, np.load(directory / f"{kind}.npy"), atol=1e-6)
