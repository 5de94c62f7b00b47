import pytest
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_turkish_ner.entity import Entity
from spacy_turkish_ner.evaluation.example import EvaluationExample
from spacy_turkish_ner.evaluation.prediction import strip_orthography
from spacy_turkish_ner.evaluation.report import NO_ENTITY, OTHER_SPAN, count_confusions
from spacy_turkish_ner.evaluation.scorer import score_examples
from spacy_turkish_ner.evaluation.summary import summarize_scores
from spacy_turkish_ner.io.corpora.record import Record


def test_strip_orthography_shifts_offsets_after_apostrophes():
    entities = [Entity(0, 8, "P"), Entity(9, 16, "L")]
    record = strip_orthography(Record("Ayşe'yle İzmir'e", entities, 1))
    assert [record.text[start:end] for start, end, _ in record.entities] == ["ayseyle", "izmire"]


@pytest.mark.parametrize(("reference_tag", "expected_precision"), [("O", 0.5), (None, 1)])
def test_score_examples_ignores_prediction_on_unannotated_token(reference_tag, expected_precision):
    vocab, words = Vocab(), ["Ali", "ve", "Ece"]
    predicted = Doc(vocab, words, ents=["B-PER", "O", "B-PER"])
    reference = Doc(vocab, words, ents=["B-PER", "O", reference_tag])
    assert score_examples([Example(predicted, reference)])["ents_p"] == expected_precision


def test_summarize_scores_separates_hashtags_and_domains():
    inside, outside = Entity(1, 4, "LOC"), Entity(9, 12, "PER")
    example = EvaluationExample("#VanGölü Ali", [inside, outside], {outside: 0.75}, domain="forum")
    summary = summarize_scores([example])
    assert {side: row["r"] for side, row in summary["hashtags"].items()} == {
        "inside": 0,
        "outside": 1,
    }
    assert (summary["ents_per_domain"]["forum"]["r"], summary["calibration_error"]) == (0.5, 0.25)


def test_count_confusions_separates_label_errors_from_span_errors():
    reference = [Entity(0, 1, "A"), Entity(2, 3, "A"), Entity(4, 6, "B")]
    predicted = dict.fromkeys([Entity(0, 1, "B"), Entity(4, 5, "B"), Entity(7, 8, "A")], 1.0)
    cells = [("A", "B"), ("A", NO_ENTITY), ("B", OTHER_SPAN), (OTHER_SPAN, "B"), (NO_ENTITY, "A")]
    confusions = count_confusions([EvaluationExample("abcdefgh", reference, predicted)])
    assert confusions == dict.fromkeys(cells, 1)
