import shutil

import pytest
import torch
from transformers import AutoConfig, AutoModelForTokenClassification

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.models.docs import extract_sequences
from spacy_turkish_ner.pipeline.loading import load_pipeline
from spacy_turkish_ner.pipeline.lookup import get_recognizers


@pytest.fixture
def ner_checkpoint(tiny_encoder, tmp_path):
    """In bfloat16, with 34 positions and an output layer for other tags."""
    directory = shutil.copytree(tiny_encoder, tmp_path / "checkpoint")
    config = AutoConfig.from_pretrained(directory, max_position_embeddings=34, num_labels=9)
    AutoModelForTokenClassification.from_config(config).to(torch.bfloat16).save_pretrained(
        directory
    )
    return directory


def test_teacher_trains_any_checkpoint_and_reads_past_its_length_limit(
    ner_checkpoint, run_cli, corpus, tmp_path
):
    train, output = corpus / "tweets-train.spacy", tmp_path / "teacher"
    run_cli("teacher", ner_checkpoint, train, "-o", output, "--epochs", 1, "--noise-rate", 0.5)
    nlp = load_pipeline(str(output))
    (recognizer,) = get_recognizers(nlp)
    assert {"PERSON", "LOC"} < set(recognizer.labels)
    batch = extract_sequences([nlp.make_doc("ve " * 99 + word) for word in ("ve", "bugün")]).batch
    emissions = recognizer.get_predictor().network(batch)
    assert (emissions[0] == emissions[100]).all() and (emissions[99] != emissions[199]).any()
    recognizer.threshold = 1.0
    assert not nlp("Ali Ankara'ya gitti").ents


def test_load_pipeline_rejects_checkpoint_that_teacher_did_not_write(ner_checkpoint):
    with pytest.raises(InputError, match="Fine-tune it with"):
        load_pipeline(str(ner_checkpoint))
