import json

import pytest

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.evaluation.vectors import score_segmentation
from spacy_turkish_ner.vectors.morph2vec import MorphVectors
from spacy_turkish_ner.vectors.segmenter import Segmenter


@pytest.fixture
def table(run_cli, write_file, tmp_path):
    source = write_file("a.vec", "3 3\nniğde 1 0.25 0\nSivas 1 0.5 0\nelma 0 0 1\n")
    run_cli("vectors", "load", source, "-o", tmp_path / "table")
    return tmp_path / "table"


def test_neighbours_sorts_by_similarity(run_cli, table):
    assert run_cli("vectors", "neighbours", table, "niğde").stdout.split()[::2] == ["Sivas", "elma"]


def test_score_reads_header_semicolons_and_decimal_commas(run_cli, table, write_file):
    pairs = write_file("pairs.txt", "w1;w2;score\nniğde;Sivas;8,5\nniğde;elma;1\n")
    scores = json.loads(run_cli("vectors", "score", table, "--similarity", pairs).stdout)
    assert scores["pairs.txt"]["spearman"] == pytest.approx(1)


def test_score_rejects_segmentation_for_a_table(run_cli, table, write_file):
    with pytest.raises(InputError, match=r"Expected morph2vec .* got table"):
        run_cli("vectors", "score", table, "--segmentation", write_file("a.txt", "ev\tev:ev\n"))


def test_score_segmentation_counts_boundaries_of_closest_analysis(write_file):
    segmenter = Segmenter(dict.fromkeys(["ev", "ler", "kuş", "lar", "de"], 5))
    vectors = MorphVectors(keys="cased", words=[], segmenter=segmenter, width=4)
    # The untrained attention would choose among the candidates at random.
    predictions = {"evler": ["ev", "ler"], "kuşlar": ["kuş", "lar"], "evde": ["ev", "de"]}
    vectors.segment_word = predictions.__getitem__
    analyses = "evler\tevler:N, ev:N ler:+PL\nkuSlar\tku:N S:+X lar:+PL ~:+3\nevde\tevde:N\n"
    assert score_segmentation(vectors, write_file("gold.txt", analyses)) == pytest.approx(
        {"p": 2 / 3, "r": 2 / 3, "f": 2 / 3}
    )
