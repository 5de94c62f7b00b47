"""Every encoder and model of the papers learns a tiny corpus and survives saving."""

import numpy as np
import pytest
import spacy
import torch
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from spacy_turkish_ner.inference.words import Words
from spacy_turkish_ner.models.architectures import build_concatenate, build_hashed_affixes
from spacy_turkish_ner.models.docs import extract_sequences
from spacy_turkish_ner.training.loop import train_pipeline

MODEL = "components.ner.model"
SMALL = {f"{MODEL}.context.hidden": 24, f"{MODEL}.shared_width": 24, "vars.encoders": ["char"]}
VARIANTS = {
    **{
        name: {"vars.encoders": [name]}
        for name in ("w2v", "ft", "m2v", "char", "ortho", "ortho-cnn")
    },
    "joined": {"vars.encoders": ["ortho", "ft", "m2v", "char"]},
    "baseline": {f"{MODEL}.shared_width": 0, "paths.source": None},
    "no-crf": {f"{MODEL}.crf": False},
    "transfer-1": {f"{MODEL}.shared_width": 0, f"{MODEL}.shared_output": True},
    "english": {"nlp.lang": "en"},
}


def check_learning(config_file, overrides, corpus, make_examples, tmp_path):
    train = str(corpus / "tweets-train.spacy")
    schedule = {
        "paths.train": train,
        "paths.dev": train,
        "training.max_steps": 30,
        "training.eval_frequency": 30,
        "training.dropout": 0.05,
        "training.batcher": {"@batchers": "spacy_turkish_ner.CorpusBatcher.v1"},
    }
    config = load_config(config_file, overrides=schedule | overrides)
    config["training"]["optimizer"] = {"@optimizers": "Adam.v1", "learn_rate": 0.02}
    nlp = init_nlp(config)
    before = nlp.update(make_examples(nlp), sgd=False)["ner"]
    train_pipeline(nlp, config.interpolate(), keep_best=False)
    after = nlp.update(make_examples(nlp), sgd=False)["ner"]
    assert after < 0.6 * before

    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert loaded.update(make_examples(loaded), sgd=False)["ner"] == pytest.approx(after, abs=1e-3)
    texts = [example.text for example in make_examples(nlp)]
    batch = extract_sequences(map(nlp.make_doc, texts)).batch
    expected, actual = (one.get_pipe("ner").get_predictor().network(batch) for one in (nlp, loaded))
    assert expected.std(axis=0).min() > 0
    np.testing.assert_allclose(actual, expected, atol=1e-4)
    return loaded.get_pipe("ner").model.get_tagger()


@pytest.mark.parametrize("variant", VARIANTS)
def test_thesis_model_learns_and_survives_saving(
    variant, root, corpus, vectors, make_examples, tmp_path
):
    paths = {"source": corpus / "news.spacy", "w2v": vectors / "word2vec"}
    paths |= {"ft": vectors / "fasttext", "m2v": vectors / "morph2vec"}
    overrides = (
        {f"paths.{name}": str(path) for name, path in paths.items()} | SMALL | VARIANTS[variant]
    )
    tagger = check_learning(root / "configs/thesis.cfg", overrides, corpus, make_examples, tmp_path)
    outputs = {head.output for head in tagger.heads.values()}
    assert len(tagger.heads) == (1 if variant == "baseline" else 2)
    assert len(outputs) == (1 if variant in ("baseline", "transfer-1") else 2)


def test_window_network_learns_and_survives_saving(root, corpus, vectors, make_examples, tmp_path):
    overrides = {"paths.w2v": str(vectors / "word2vec")}
    check_learning(root / "configs/window.cfg", overrides, corpus, make_examples, tmp_path)


def test_teacher_config_learns_and_compresses(
    root, run_cli, corpus, vectors, tiny_encoder, make_examples, tmp_path
):
    run_cli("vectors", "pieces", tiny_encoder, "-o", tmp_path / "pieces", "--width", 8)
    run_cli(
        "vectors", "count", root / "assets/raw.txt", "-o", tmp_path / "counts", "--min-count", 1
    )
    run_cli("vectors", "shares", root / "assets/raw.txt", "-o", tmp_path / "shares")
    paths = {
        "shares": tmp_path / "shares",
        "pieces": tmp_path / "pieces",
        "capitals": tmp_path / "counts/capitals",
    }
    paths |= {"fasttext": vectors / "fasttext", "lexicon": tmp_path / "counts/lexicon"}
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    overrides[f"{MODEL}.context.hidden"] = 16
    check_learning(
        root / "configs/teacher.cfg", overrides, corpus, make_examples, tmp_path / "model"
    )
    result = run_cli(
        "vectors",
        "compress",
        tmp_path / "model",
        "--counts",
        tmp_path / "counts",
        "--megabytes",
        0.1,
        "--width",
        8,
        "-o",
        tmp_path / "small",
    )
    assert "8 dimensions" in result.stdout


def test_the_thesis_schedule_runs(root, corpus):
    train = str(corpus / "tweets-train.spacy")
    overrides = SMALL | {
        "paths.train": train,
        "paths.dev": train,
        "training.max_steps": 4,
        "training.eval_frequency": 2,
    }
    config = load_config(root / "configs/thesis.cfg", overrides=overrides)
    nlp = init_nlp(config)
    weights = nlp.get_pipe("ner").to_bytes()
    train_pipeline(nlp, config.interpolate(), keep_best=False)
    assert nlp.get_pipe("ner").to_bytes() != weights


def test_parts_are_hidden_whole_and_in_training_only():
    encoder = build_concatenate(
        parts=dict.fromkeys("ab", build_hashed_affixes()), hide=0.5
    ).create_module()
    encoder.create_weights()
    torch.manual_seed(0)
    words = encoder.extract_features(Words([f"söz{number}" for number in range(400)]))
    assert encoder(words, 0.0).all()
    zeros = (encoder(words, 0.1) == 0).view(400, 2, -1)
    assert (zeros.all(dim=2) == zeros.any(dim=2)).all()
    assert zeros.all(dim=2).all(dim=1).float().mean() == pytest.approx(0.25, abs=0.07)
