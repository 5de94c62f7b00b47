import pytest
import spacy

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.training.vectors.label_shares import build_label_share_vectors, count_tags
from spacy_turkish_ner.vectors.storage import load_vectors


@pytest.fixture
def ruler_nlp():
    nlp = spacy.blank("tr")
    names = {"Ali": "PERSON", "Ali Veli Can": "PERSON", "Niğde'ye": "LOC"}
    patterns = [{"label": label, "pattern": name} for name, label in names.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    return nlp


def test_count_tags_counts_biluo_prefixes(ruler_nlp):
    assert count_tags(ruler_nlp, ["Ali Veli Can geldi Ali", " ", "Ali Ali"]) == {
        ("Ali", "B", "PERSON"): 1,
        ("Veli", "I", "PERSON"): 1,
        ("Can", "L", "PERSON"): 1,
        ("geldi", "O", ""): 1,
        ("Ali", "U", "PERSON"): 3,
    }


def test_share_vectors_match_any_spelling_and_the_stem(ruler_nlp):
    vectors = build_label_share_vectors(count_tags(ruler_nlp, ["Niğde'ye gittim"] * 3))
    inflected, bare, verb, unseen = vectors.embed_words(["nigdeye", "NİĞDE", "gittim", "sivas"])
    assert (inflected == bare).all() and not unseen.any()
    assert bare[0] ** 2 == pytest.approx(3 / 4, abs=1e-3) and verb[0] == 0


def test_shares_command_subtracts_the_excluded_corpus(run_cli, ruler_nlp, write_file, tmp_path):
    ruler_nlp.to_disk(tmp_path / "ruler")
    raw = write_file("raw.txt", "Ali geldi\nAli gitti\nAli gitti\n" + "Niğde'ye geldi\n" * 2)
    labelled = write_file("train.jsonl", '{"text": "Ali gitti", "spans": []}\n')
    options = ["--model", tmp_path / "ruler", "-o", tmp_path / "shares"]
    run_cli("vectors", "shares", raw, "--without", labelled, *options)
    assert sorted(load_vectors(tmp_path / "shares").words) == ["ali", "geldi", "nigde", "nigdeye"]
    with pytest.raises(InputError, match="no entity"):
        run_cli("vectors", "shares", write_file("plain.txt", "geldi geldi\n"), *options)
