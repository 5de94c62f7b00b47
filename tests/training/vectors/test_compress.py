import shutil

import numpy as np
import pytest

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.vectors.storage import load_vectors


def test_compress_meets_size_and_preserves_similarities(run_cli, vectors, tmp_path):
    run_cli("vectors", "compress", vectors / "fasttext", "--megabytes", 0.04, "-o", tmp_path / "a")
    assert sum(file.stat().st_size for file in (tmp_path / "a").iterdir()) < 42_000
    original, compressed = load_vectors(vectors / "fasttext"), load_vectors(tmp_path / "a")
    before, after = original.embed_keys(original.words), compressed.embed_keys(original.words)
    before -= before.mean(axis=0)
    assert np.corrcoef((before @ before.T).ravel(), (after @ after.T).ravel())[0, 1] > 0.99
    assert compressed.embed_words(["geliyorlar"]).any()


def test_compress_takes_vocabulary_from_counts(run_cli, vectors, root, write_file, tmp_path):
    texts = write_file("a.txt", "İzmir'e bugün gittim\nbugün İzmir'de\nbugün İzmir\n")
    run_cli("vectors", "count", texts, "--min-count", 3, "-o", tmp_path / "counts")
    sources = [root / "tests/fixtures/format-1/pipeline", f"{vectors / 'fasttext'}=0.5"]
    options = ["--counts", tmp_path / "counts", "--megabytes", 1, "-o", tmp_path / "table"]
    run_cli("vectors", "compress", *sources, *options)
    assert sorted(load_vectors(tmp_path / "table").words) == ["bugun", "izmir"]


def test_compress_rejects_output_equal_to_weighted_source(run_cli, vectors, tmp_path):
    source = shutil.copytree(vectors / "fasttext", tmp_path / "source")
    with pytest.raises(InputError, match="input"):
        run_cli("vectors", "compress", f"{source}=1", "--megabytes", 0.04, "-o", source)
