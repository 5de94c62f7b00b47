"""Every command that writes leaves other people's files as they are."""

import pytest

from spacy_turkish_ner.errors import InputError

COMMANDS = [
    "tag Ali --output",
    "tag Ali --names",
    "convert {labels}",
    "convert {labels} {directory}/new.spacy --held-out",
    "evaluate bundled {labels} --report",
    "label {raw} --teacher bundled --output",
    "fill {labels} --teacher bundled --output",
    "finetune {labels} --output",
    "calibrate bundled {labels} --output",
    "teacher encoder {docbin} --output",
    "cross-validate {config} {docbin} --output",
    "vectors train word2vec {raw} --output",
    "vectors load {raw} --output",
    "vectors pieces encoder --output",
    "vectors count {raw} --output",
    "vectors shares {raw} --output",
    "vectors compress source --megabytes 1 --output",
]


def read_tree(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


@pytest.mark.parametrize("is_directory", [False, True])
@pytest.mark.parametrize("command", COMMANDS)
def test_command_leaves_foreign_output_intact(
    command, is_directory, run_cli, root, corpus, tmp_path
):
    output = tmp_path / ("thesis.csv" if command.startswith("tag") else "thesis")
    if is_directory:
        output.mkdir()
    # Pipelines and vectors have entries of these names too.
    for path in [output / "vocab", output / "archive.json"] if is_directory else [output]:
        path.write_bytes(b"%PDF-1.7")
    tree = read_tree(tmp_path)
    paths = {
        "labels": root / "assets/tweets-train.jsonl",
        "raw": root / "assets/raw.txt",
        "config": root / "configs/student.cfg",
        "docbin": corpus / "tweets-train.spacy",
        "directory": tmp_path,
    }
    with pytest.raises(InputError, match="Choose another output"):
        run_cli(*(argument.format(**paths) for argument in command.split()), output)
    assert read_tree(tmp_path) == tree


def test_vectors_compress_rejects_weighted_source_as_output(run_cli, vectors):
    source = vectors / "word2vec"
    with pytest.raises(InputError, match="would destroy the input"):
        run_cli("vectors", "compress", f"{source}=1", "--megabytes", 1, "--output", source)
