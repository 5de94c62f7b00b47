"""The compiled path against the torch modules."""

import numpy as np
import pytest
import spacy
import torch

from spacy_turkish_ner.inference import network, windows, word_cache
from spacy_turkish_ner.inference.linear import Linear
from spacy_turkish_ner.inference.words import Batch
from spacy_turkish_ner.models import architectures
from spacy_turkish_ner.models.docs import extract_sequences


def create_random_model(vectors_path, hidden_width, dense_width, shared_width, shortcut, trainable):
    parts = {
        "table": architectures.build_static_vectors(
            path=str(vectors_path), stem=shortcut, trainable=trainable
        ),
        "affixes": architectures.build_hashed_affixes(rows=97, width=5),
    }
    encoder = architectures.build_concatenate(parts=parts)
    model = architectures.build_tagger(
        encoder=architectures.build_dense(inner=encoder, width=dense_width)
        if dense_width
        else encoder,
        context=architectures.build_bilstm(hidden=hidden_width),
        shared_width=shared_width,
        shortcut=shortcut,
    )
    torch.manual_seed(0)
    model.add_labels({"first": ["A"], "second": ["A", "B", "C", "D", "E", "F", "G"]})
    for name, parameter in model.get_tagger().named_parameters():
        if "trainable_rows" not in name:
            parameter.data += 0.1 * torch.randn_like(parameter)
    return model


@pytest.mark.parametrize("cache_bytes", [1, 10**7])
@pytest.mark.parametrize(
    "sizes",
    [
        (1, 3, 2, True, False),
        (7, 0, 25, False, True),
        (24, 48, 24, True, True),
        (80, 130, 97, True, False),
    ],
)
def test_compiled_network_equals_torch(sizes, cache_bytes, vectors, tweets, monkeypatch):
    monkeypatch.setattr(word_cache, "_CACHE_BYTES", cache_bytes)
    monkeypatch.setattr(word_cache, "_BLOCK_WORDS", 7)
    monkeypatch.setattr(network, "MAX_BATCH_WORDS", 300)
    model, nlp = create_random_model(vectors / "fasttext", *sizes), spacy.blank("tr")
    compiled = network.CompiledNetwork(model.get_weights(), "second")
    for start, count in [(0, 19), (5, 3), (20, 17), (0, 1), (2, 19)]:
        docs = [nlp(tweet["text"]) for tweet in tweets[start : start + count]]
        expected = model.predict(docs)[:, model.get_tagger().get_columns("second")]
        np.testing.assert_allclose(compiled(extract_sequences(docs).batch), expected, atol=2e-2)


def test_emissions_of_a_sequence_do_not_depend_on_its_batch(nlp, tweets):
    compute_emissions = nlp.get_pipe("turkish_ner").get_predictor().network
    docs = [nlp.make_doc(tweet["text"]) for tweet in tweets]
    alone = [compute_emissions(extract_sequences([doc]).batch) for doc in docs]
    np.testing.assert_array_equal(
        compute_emissions(extract_sequences(docs).batch), np.vstack(alone)
    )


@pytest.mark.parametrize("lengths", [[201], [3, 450, 200, 1], [7] * 3000, [20_000]])
def test_windows_return_each_word_once_with_its_context(lengths):
    def number_words(batch):
        assert len(batch.words) <= network.MAX_BATCH_WORDS
        positions = np.concatenate([np.arange(length) for length in batch.lengths])
        return np.array([list(map(int, batch.words)), positions], np.float32).T

    batch = Batch(list(map(str, range(sum(lengths)))), np.array(lengths))
    numbers, context_sizes = windows.compute_emissions(number_words, batch, 2).T
    assert numbers.tolist() == list(range(sum(lengths)))
    assert (context_sizes >= np.concatenate([np.arange(n) for n in lengths]).clip(max=10)).all()


def test_linear_rejects_inputs_narrower_than_its_weights():
    linear = Linear.from_weights(np.ones((2, 9), np.float32), np.ones(2, np.float32))
    with pytest.raises(ValueError, match="width"):
        linear(np.ones((1, 8), np.float32))
