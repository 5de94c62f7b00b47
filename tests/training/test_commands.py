import json

from spacy_turkish_ner.io.corpora.docs import load_docs


def test_a_transformer_teacher_learns_and_labels(
    run_cli, root, corpus, tiny_encoder, nlp, tmp_path
):
    train = corpus / "tweets-train.spacy"
    run_cli(
        "teacher",
        tiny_encoder,
        train,
        "-o",
        tmp_path / "teacher",
        "--epochs",
        200,
        "--learn-rate",
        0.005,
    )
    assert (
        json.loads(run_cli("evaluate", tmp_path / "teacher", train, "--json").stdout)["ents_f"]
        > 0.7
    )
    teachers = ["--teacher", tmp_path / "teacher", "--teacher", "bundled"]
    run_cli("label", root / "assets/raw.txt", *teachers, "-o", tmp_path / "silver.spacy")
    assert sum(len(doc.ents) for doc in load_docs(nlp.vocab, tmp_path / "silver.spacy")) > 50


def test_filling_gaps_keeps_the_corpus_labels(run_cli, write_file, nlp, get_entities, tmp_path):
    corpus = write_file("a.txt", "[FRIEND Ahmet ] yarın Ankara'ya 50 TL ile gidiyor")
    run_cli(
        "fill",
        corpus,
        "--teacher",
        "bundled",
        "--exclude-labels",
        "MONEY",
        "--min-confidence",
        0.5,
        "-o",
        tmp_path / "a.spacy",
    )
    (doc,) = load_docs(nlp.vocab, tmp_path / "a.spacy")
    assert get_entities(doc) == [("Ahmet", "FRIEND"), ("Ankara'ya", "LOC")]
