import json

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from typer.testing import CliRunner

from spacy_turkish_ner.cli import app
from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.io.corpora.docs import record_to_doc, serialize_docs
from spacy_turkish_ner.io.corpora.formats import read_records
from spacy_turkish_ner.io.corpora.record import ConversionLog

CONLL = "Ali, S-per\nVan S-GPE\nbeş S-CARDINAL\ngeldi O\n"


@pytest.fixture
def output_path(tmp_path):
    return tmp_path / "out.spacy"


def read_docs(path):
    return list(DocBin().from_disk(path).get_docs(Vocab()))


def test_convert_renames_filters_and_trims(run_cli, write_file, get_entities, output_path):
    options = ["--labels=social", "--keep=person,LOC", "--trim"]
    result = run_cli("convert", write_file("a.txt", CONLL), output_path, *options)
    assert get_entities(*read_docs(output_path)) == [("Ali", "PERSON"), ("Van", "LOC")]
    assert "left out 1 entities of the type CARDINAL" in result.stderr
    assert result.stdout.splitlines() == [
        f"{output_path}: 1 texts, 2 entities (PERSON 1, LOC 1)",
        "Example: [PERSON Ali], [LOC Van] beş geldi",
    ]


def test_convert_rejects_keep_that_matches_no_label(run_cli, write_file, output_path):
    with pytest.raises(InputError, match=r"expected --keep to name some of \['CARDINAL'"):
        run_cli("convert", write_file("a.txt", CONLL), output_path, "--keep", "people")


def test_convert_holds_out_a_part_without_splitting_duplicates(
    run_cli, write_file, output_path, tmp_path
):
    texts = [f"{letter}van {number}" for letter in "abdefhjk" for number in range(2)]
    source = write_file("a.jsonl", json.dumps([{"text": text, "spans": []} for text in texts]))
    run_cli("convert", source, output_path, "--held-out", tmp_path / "dev.spacy", "--one-in", 4)
    train, dev = ([d.text for d in read_docs(p)] for p in (output_path, tmp_path / "dev.spacy"))
    assert (sorted(train + dev), len(dev)) == (texts, 4)
    assert {text[0] for text in train}.isdisjoint(text[0] for text in dev)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["b.jsonl"], "to end in .spacy"), (["x.spacy", "--held-out", "./x.spacy"], "twice")],
)
def test_convert_rejects_output_that_would_lose_data(
    arguments, message, run_cli, write_file, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        run_cli("convert", write_file("a.txt", CONLL), *arguments)


def test_convert_rejects_binary_codec():
    result = CliRunner().invoke(app, ["convert", "a.txt", "a.spacy", "--encoding", "hex"])
    assert result.exit_code == 2 and "expected a text encoding" in result.output


def test_convert_keeps_unannotated_tokens_through_docbin(
    run_cli, write_file, output_path, tmp_path
):
    run_cli("convert", write_file("a.txt", "Ali B-PER\nve O\nEce _\nNur _\n. O\n"), output_path)
    result = run_cli("convert", output_path, tmp_path / "copy.spacy")
    (doc,) = read_docs(tmp_path / "copy.spacy")
    assert [token.ent_iob_ for token in doc] == ["B", "O", "", "", "O"]
    assert "1 texts are only partly annotated" in result.stdout


def test_convert_writes_same_docs_as_docbin_add(run_cli, tweets, write_file, output_path):
    extra_items = [
        {"text": "", "spans": []},
        {"text": " #VanGölü \n", "spans": [[2, 5, "LOC"]], "meta": {"domain": "forum"}},
    ]
    log = ConversionLog(write_file("a.json", json.dumps(tweets + extra_items)))
    expected = serialize_docs(record_to_doc(Vocab(), record, log) for record in read_records(log))
    for _ in range(2):  # The second run replaces the first one's output.
        run_cli("convert", log.path, output_path)
    expected_docs, actual_docs = (
        [(doc.to_json(), doc.user_data) for doc in DocBin().from_bytes(data).get_docs(Vocab())]
        for data in (expected, output_path.read_bytes())
    )
    assert actual_docs == expected_docs
    assert actual_docs[-1][0]["ents"] == [{"start": 2, "end": 5, "label": "LOC"}]
