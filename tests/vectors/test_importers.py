import socket
import sys

import fasttext
import numpy as np
import pytest
import spacy
from gensim.models import KeyedVectors
from spacy.vectors import Vectors

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.vectors.storage import load_vectors

WORDS = ["niğde", "Sivas", "elma"]
MATRIX = np.array([[1, 0.25, 0], [1, 0.5, 0], [0, 0, 1]], dtype=np.float32)


@pytest.fixture
def import_vectors(run_cli, tmp_path):
    def run_load(source, *options):
        run_cli("vectors", "load", source, "-o", tmp_path / "imported", *options)
        return load_vectors(tmp_path / "imported")

    return run_load


@pytest.fixture
def keyed_vectors():
    vectors = KeyedVectors(3)
    vectors.add_vectors(WORDS, MATRIX)
    return vectors


def write_word2vec_binary(path, encoded_words):
    rows = [word + b" " + row.tobytes() for word, row in zip(encoded_words, MATRIX, strict=True)]
    path.write_bytes(b"\n".join([b"3 3", *rows]))
    return path


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.vec", {}), ("a.bin", {"binary": True}), ("a.txt.gz", {"write_header": False})],
)
def test_load_reads_word2vec_files(name, options, keyed_vectors, import_vectors, tmp_path):
    keyed_vectors.save_word2vec_format(str(tmp_path / name), **options)
    np.testing.assert_array_equal(
        import_vectors(tmp_path / name).embed_words([*WORDS, "Elma", "yok"]),
        [*MATRIX, MATRIX[2], [0, 0, 0]],
    )


@pytest.mark.parametrize("second_word", ["niğ".encode()[:-1], "niğde".encode()])
def test_load_skips_truncated_or_duplicate_word(second_word, import_vectors, tmp_path):
    path = write_word2vec_binary(tmp_path / "a.bin", ["niğde".encode(), second_word, b"elma"])
    vectors = import_vectors(path)
    assert vectors.words == ["niğde", "elma"]
    np.testing.assert_array_equal(vectors.embed_words(vectors.words), MATRIX[[0, 2]])


def test_load_rejects_words_in_another_encoding(import_vectors, tmp_path):
    path = write_word2vec_binary(tmp_path / "a.bin", [word.encode("cp1254") for word in WORDS])
    with pytest.raises(InputError, match="utf-8"):
        import_vectors(path)


def test_load_unpickles_only_with_format_gensim(keyed_vectors, import_vectors, tmp_path):
    keyed_vectors.save(str(tmp_path / "a.kv"))
    with pytest.raises(InputError, match="--format gensim"):
        import_vectors(tmp_path / "a.kv")
    vectors = import_vectors(tmp_path / "a.kv", "--format", "gensim")
    np.testing.assert_array_equal(vectors.embed_words(WORDS), MATRIX)


@pytest.mark.parametrize("file_format", [None, "gensim", "fasttext", "word2vec-text", "spacy"])
def test_load_rejects_url_without_connecting(file_format, import_vectors):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.kv"
        with pytest.raises(InputError, match="local file"):
            import_vectors(url, *(["--format", file_format] if file_format else []))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("min_ngram_size", [1, 3])
def test_load_matches_fasttext_without_importing_it(
    min_ngram_size, root, import_vectors, tmp_path, monkeypatch
):
    settings = {"dim": 8, "minCount": 1, "bucket": 997, "epoch": 1, "thread": 11, "verbose": 0}
    model = fasttext.train_unsupervised(
        str(root / "assets/raw.txt"), minn=min_ngram_size, **settings
    )
    model.save_model(str(tmp_path / "a.bin"))
    monkeypatch.setitem(sys.modules, "fasttext", None)
    words = ["bugün", "görülmemiş", "ğ", "a😀b€", "Çığ"]
    np.testing.assert_allclose(
        import_vectors(tmp_path / "a.bin").embed_words(words),
        [model[word] for word in words],
        atol=1e-3,
    )


def test_load_reads_spacy_pipeline(import_vectors, tmp_path):
    nlp = spacy.blank("tr")
    for word, vector in zip(WORDS, MATRIX, strict=True):
        nlp.vocab.set_vector(word, vector)
    nlp.to_disk(tmp_path / "nlp")
    np.testing.assert_array_equal(import_vectors(tmp_path / "nlp").embed_words(WORDS), MATRIX)


def test_load_matches_spacy_on_floret_file(import_vectors, write_file):
    rows = "".join(f"{row} {' '.join(map(str, vector))}\n" for row, vector in enumerate(MATRIX))
    nlp = spacy.blank("tr")
    nlp.vocab.vectors = Vectors(
        data=MATRIX, mode="floret", minn=2, maxn=3, hash_count=2, hash_seed=7
    )
    vectors = import_vectors(write_file("a.floret", "3 3 2 3 2 7 < >\n" + rows))
    np.testing.assert_allclose(
        vectors.embed_words(WORDS), [nlp.vocab[word].vector for word in WORDS]
    )
