import json

import pytest
import spacy

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.pipeline.lookup import find_recognizer

GOLD = "Ali B-PER\nve O\nAli B-PER\n😀 O\nVan B-LOC\n\nMuş B-LOC\n"


@pytest.fixture(scope="module")
def ruler_directory(tmp_path_factory):
    """A pipeline that finds exactly the lower-case words `izmire` and `ece`."""
    nlp = spacy.blank("xx")
    patterns = [{"label": "LOC", "pattern": "izmire"}, {"label": "PER", "pattern": "ece"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(directory := tmp_path_factory.mktemp("ruler"))
    return directory


@pytest.fixture
def get_scores(run_cli):
    return lambda *arguments: json.loads(run_cli(*arguments, "--json").stdout)


def test_score_gives_entity_and_surface_scores(get_scores, write_file):
    predicted = "Ali B-PER\nve O\nAli B-PER\n?? O\nVan B-PER\n\nMuş O\n"
    scores = get_scores("score", write_file("gold", GOLD), write_file("predicted", predicted))
    assert (scores["ents_p"], scores["ents_r"]) == pytest.approx((2 / 3, 2 / 4))
    assert scores["ents_per_type"]["LOC"]["f"] == 0
    # One correct form among three gold forms and two predicted forms.
    assert scores["surface_f"] == pytest.approx(2 / 5)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [("Ali O\n", "2 texts and"), ("a O\n\nb O\n", "line 1: expected the text")],
)
def test_score_rejects_different_texts(run_cli, write_file, predicted, message):
    with pytest.raises(InputError, match=message):
        run_cli("score", write_file("gold", GOLD), write_file("predicted", predicted))


def test_score_reads_model_spans_from_file_that_also_holds_gold(get_scores, root):
    path = root / "tests/fixtures/corpora/doccano_after_tag.jsonl"
    scores = get_scores("score", path, path)
    assert (scores["ents_f"], "PRODUCT" in scores["ents_per_type"]) == (0, True)


@pytest.mark.parametrize(("options", "expected_f"), [([], 0), (["--strip"], 1)])
def test_evaluate_strips_orthography_on_request(
    options, expected_f, get_scores, ruler_directory, write_file
):
    gold = write_file("gold", "Ayşe'yle O\nİzmir'e B-LOC\n")
    assert get_scores("evaluate", ruler_directory, gold, *options)["ents_f"] == expected_f


@pytest.mark.parametrize(
    ("tag", "options", "expected_precision"),
    [("O", [], 0.5), ("_", [], 1), ("O", ["--keep", "loc"], 1)],
)
def test_evaluate_ignores_prediction_only_if_unannotated_or_not_kept(
    tag, options, expected_precision, get_scores, ruler_directory, write_file
):
    gold = write_file("gold", f"ece {tag}\nizmire B-LOC\ngitti O\n")
    assert get_scores("evaluate", ruler_directory, gold, *options)["ents_p"] == expected_precision


def test_evaluate_rejects_text_longer_than_max_length(run_cli, ruler_directory, write_file):
    gold = write_file("gold", json.dumps({"text": "a " * 1_000_000, "spans": []}))
    with pytest.raises(InputError, match="line 1: expected at most 1,000,000 characters"):
        run_cli("evaluate", ruler_directory, gold)


def test_calibrate_lowers_confidences_of_wrong_predictions(
    run_cli, get_scores, tweets, write_file, nlp, tmp_path
):
    dev = write_file("dev", json.dumps([{"text": tweet["text"], "spans": []} for tweet in tweets]))
    run_cli("calibrate", "bundled", dev, "--output", tmp_path / "out")
    before, after = (get_scores("evaluate", model, dev) for model in ("bundled", tmp_path / "out"))
    assert after["calibration_error"] < before["calibration_error"] / 2
    calibration = find_recognizer(spacy.load(tmp_path / "out")).calibration
    assert list(calibration) != list(find_recognizer(nlp).calibration)
