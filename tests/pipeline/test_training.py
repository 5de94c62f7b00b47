import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example

import spacy_turkish_ner
from spacy_turkish_ner.architecture_names import BILSTM, STATIC_VECTORS, TAGGER
from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.inference.calibration import (
    apply_calibration,
    compute_calibration_error,
    fit_calibration,
)
from spacy_turkish_ner.inference.tags import UNKNOWN, TagScheme
from spacy_turkish_ner.models.docs import extract_sequences
from spacy_turkish_ner.pipeline.gold import get_gold_tags, get_reference_entities
from spacy_turkish_ner.vectors.storage import load_vectors


def test_a_blank_component_learns_in_any_language(make_examples):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("bilstm_crf_ner")
    examples = make_examples(nlp)
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.02
    for _ in range(40):
        nlp.update([*examples, Example(nlp.make_doc(""), nlp.make_doc(""))], sgd=optimizer)
    assert nlp.evaluate(examples)["ents_f"] > 0.95


def test_the_bundled_model_keeps_its_weights_and_learns_a_new_label(get_entities):
    nlp, text = spacy_turkish_ner.load(), "ahmet izmire gitti ama başı ağrıyor"
    before = get_entities(nlp(text))
    entities = [(0, 5, "PERSON"), (6, 12, "LOC"), (23, 35, "SYMPTOM")]
    examples = [Example.from_dict(nlp.make_doc(text), {"entities": entities})]
    with pytest.raises(InputError, match="add_label"):
        nlp.update(examples)
    optimizer = nlp.initialize(lambda: examples)
    assert get_entities(nlp(text)) == before
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    assert get_entities(nlp(text)) == [*before, ("başı ağrıyor", "SYMPTOM")]


@pytest.mark.parametrize("text", ["Ali  Can x y VanGölü", "Ali Can x y VanGölü"])
def test_gold_tags_skip_whitespace_and_mark_what_is_unknown(nlp, text):
    words = ["Ali", " ", "Can", "x", "y", "Van", "Gölü"]
    reference = Doc(nlp.vocab, words, [True, False, True, True, True, False, False])
    reference.set_ents(
        [Span(reference, 0, 3, "A"), Span(reference, 5, 6, "A")], missing=[reference[4:5]]
    )
    example, scheme = Example(nlp.make_doc(text), reference), TagScheme(["A"])
    tags = get_gold_tags(
        [get_reference_entities(example)], extract_sequences([example.predicted]), scheme
    )
    assert [None if tag == UNKNOWN else scheme.names[tag] for tag in tags] == [
        "B-A",
        "L-A",
        "O",
        None,
        None,
    ]


def test_calibration_corrects_overconfidence():
    rng = np.random.default_rng(0)
    true_rates = rng.uniform(0.05, 0.95, 5000)
    correct = (rng.random(5000) < true_rates).astype(float)
    overconfident = apply_calibration(true_rates, (3.0, 1.0))
    assert compute_calibration_error(overconfident, correct) > 0.1
    assert (
        compute_calibration_error(
            apply_calibration(overconfident, fit_calibration(overconfident, correct)), correct
        )
        < 0.03
    )


@pytest.fixture
def blank_nlp(make_examples):
    nlp = spacy.blank("tr")
    nlp.add_pipe("bilstm_crf_ner", "ner")
    nlp.initialize(lambda: make_examples(nlp))
    return nlp


def test_add_label_between_updates_keeps_the_optimizer_usable(blank_nlp, make_examples):
    examples, optimizer = make_examples(blank_nlp), blank_nlp.create_optimizer()
    first_loss = blank_nlp.update(examples, sgd=optimizer)["ner"]
    assert [blank_nlp.get_pipe("ner").add_label("NEW") for _ in range(2)] == [1, 0]
    losses = [blank_nlp.update(examples, sgd=optimizer)["ner"] for _ in range(5)]
    assert losses[-1] < first_loss


def test_get_loss_returns_the_gradient_of_the_models_emissions(blank_nlp, make_examples):
    recognizer, examples = blank_nlp.get_pipe("ner"), make_examples(blank_nlp, 3)
    docs = [example.predicted for example in examples]
    scores = recognizer.model.predict(docs)
    assert scores.shape == (sum(map(len, docs)), 4 * len(recognizer.labels) + 1)
    loss, gradient = recognizer.get_loss(examples, scores)
    # The gradient is that of a tenth of the loss.
    expected_decrease = 10 * np.square(gradient).sum() * 0.1
    new_loss, _ = recognizer.get_loss(examples, scores - 0.1 * gradient)
    assert loss - new_loss == pytest.approx(expected_decrease, rel=0.05)


def test_thinc_model_survives_copy_and_bytes(blank_nlp):
    model, docs = blank_nlp.get_pipe("ner").model, [blank_nlp.make_doc("Ali geldi")]
    other = spacy.blank("tr").add_pipe("bilstm_crf_ner").model.from_bytes(model.to_bytes())
    for copy in (other, model.copy()):
        np.testing.assert_array_equal(copy.predict(docs), model.predict(docs))


def test_warm_start_loads_weights_and_reports_another_architecture(nlp, tmp_path, get_entities):
    nlp.get_pipe("turkish_ner").to_disk(tmp_path)
    other = spacy.blank("tr")
    with pytest.warns(UserWarning, match="replaces the config's"):
        other.add_pipe("bilstm_crf_ner").initialize(list, warm_start=str(tmp_path))
    assert get_entities(other("Ankara'ya gittim")) == [("Ankara'ya", "LOC")]


def test_head_selects_the_labels_and_rejects_an_unknown_name(get_entities):
    nlp = spacy.blank("tr")
    recognizer = nlp.add_pipe("turkish_ner", config={"head": "news"})
    assert get_entities(nlp("Bakan 5 Mayıs'ta Ankara'ya gitti .")) == [("Ankara'ya", "LOC")]
    recognizer.head = "other"
    with pytest.raises(InputError, match=r"one of \['main', 'news'\], got 'other'"):
        nlp("Ali")


def test_trainable_vectors_save_their_updated_rows(vectors, make_examples):
    nlp, table = spacy.blank("tr"), load_vectors(vectors / "fasttext")
    encoder = {
        "@architectures": STATIC_VECTORS,
        "path": str(vectors / "fasttext"),
        "trainable": True,
    }
    context = {"@architectures": BILSTM, "hidden": 8}
    model_config = {"@architectures": TAGGER, "encoder": encoder, "context": context}
    model = nlp.add_pipe("bilstm_crf_ner", config={"model": model_config}).model
    examples = make_examples(nlp)
    nlp.update(examples, sgd=nlp.initialize(lambda: examples))
    is_changed = (model.get_weights().vectors["encoder"].rows.values != table.rows.values).any(1)
    assert 0 < is_changed.sum() < len(is_changed)
    docs = [example.predicted for example in examples]
    expected = model.predict(docs)
    np.testing.assert_allclose(
        model.from_bytes(model.to_bytes()).predict(docs), expected, atol=0.01
    )
