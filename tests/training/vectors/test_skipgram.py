import gzip

import numpy as np
import pytest

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.vectors.storage import load_vectors


def test_train_reads_compressed_text_and_folds_words(run_cli, tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress("İzmir'e gittim\n".encode() * 5))
    run_cli("vectors", "train", "word2vec", tmp_path / "a.txt.gz", "-o", tmp_path / "out")
    assert sorted(load_vectors(tmp_path / "out").words) == ["gittim", "izmire"]


@pytest.mark.parametrize(
    ("algorithm", "text", "message"),
    [
        ("word2vec", "az metin\n", "--min-count"),
        ("fasttext", "az metin\n", "--min-count"),
        ("word2vec", " \n", "only empty lines"),
        ("morph2vec", "1 2\n" * 5, "letters only"),
    ],
)
def test_train_rejects_too_little_text(algorithm, text, message, run_cli, write_file, tmp_path):
    with pytest.raises(InputError, match=message):
        run_cli("vectors", "train", algorithm, write_file("a.txt", text), "-o", tmp_path / "out")


def test_morph2vec_embeds_unseen_words_as_unit_vectors(vectors):
    embeddings = load_vectors(vectors / "morph2vec").embed_words(["bursadakiler", "", "?"])
    assert np.linalg.norm(embeddings, axis=1) == pytest.approx(1)


def test_morph2vec_splits_regular_paradigm_at_the_suffix(run_cli, write_file, tmp_path):
    stems = ["okul", "kitap", "orman", "sokak", "bardak", "duvar", "toprak", "tavuk", "balon"]
    words = [stem + suffix for stem in stems for suffix in ("", "lar", "dan", "umuz", "daki")]
    words.remove("ormanlar")
    texts = write_file("a.txt", " ".join(words))
    options = ["--min-count", 1, "--width", 8, "--threads", 1, "-o", tmp_path / "out"]
    run_cli("vectors", "train", "morph2vec", texts, *options)
    segmenter = load_vectors(tmp_path / "out").segmenter
    assert segmenter.find_segmentations("ormanlar")[0] == ["orman", "lar"]
