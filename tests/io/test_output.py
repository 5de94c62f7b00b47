import json
import os
import sys

import pytest

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.io.files import STANDARD_INPUT
from spacy_turkish_ner.io.output import stage_output_directory, stage_output_file


def write_output_file(path, content="new", **options):
    with stage_output_file(path, **{"inputs": [], **options}) as temporary_path:
        temporary_path.write_text(content)


def write_files(directory, contents):
    for name, content in contents.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(json.dumps(content))


def write_output_directory(path, file_name, command="finetune"):
    with stage_output_directory(path, command=command, inputs=[]) as directory:
        write_files(directory, {file_name: 1})


def list_visible_names(directory):
    return sorted(path.name for path in directory.glob("[!.]*"))


def test_stage_output_file_replaces_file_of_same_kind_only_on_success(write_file, tmp_path):
    path = write_file("a.jsonl", "{}")
    with pytest.raises(KeyError), stage_output_file(path, inputs=[]) as temporary_path:
        temporary_path.write_text("partial")
        raise KeyError
    assert (path.read_text(), list(tmp_path.iterdir())) == ("{}", [path])
    write_output_file(path)
    assert path.read_text() == "new"


@pytest.mark.parametrize("create_link", [os.link, os.symlink])
def test_stage_output_file_rejects_link_to_input(create_link, write_file, tmp_path):
    create_link(source := write_file("in.csv", "text"), tmp_path / "out.csv")
    with pytest.raises(InputError, match="would destroy the input"):
        write_output_file(tmp_path / "out.csv", inputs=[source])


def test_stage_output_file_rejects_file_in_input_directory(write_file, tmp_path):
    with pytest.raises(InputError, match="would destroy the input"):
        write_output_file(write_file("in.txt", "text"), inputs=[tmp_path])


def test_stage_output_file_rejects_file_redirected_to_standard_input(write_file, monkeypatch):
    with (path := write_file("in.csv", "text")).open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        with pytest.raises(InputError, match="would destroy the standard input"):
            write_output_file(path)


def test_stage_output_file_rejects_file_piped_to_standard_input(write_file, monkeypatch):
    read_descriptor, write_descriptor = os.pipe()
    os.write(write_descriptor, b"text\nAli\n")
    os.close(write_descriptor)
    with open(read_descriptor) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        write_output_file(write_file("out.csv", "text\nEce\n"), inputs=[STANDARD_INPUT])
        with pytest.raises(InputError, match="seems to be read from"):
            write_output_file(write_file("in.csv", "text\nAli\n"), inputs=[STANDARD_INPUT])
        assert pipe.read() == "text\nAli\n"


def test_stage_output_file_appends_to_redirected_standard_output(write_file, monkeypatch):
    with (path := write_file("log", "old ")).open("a") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        write_output_file(path)
    assert path.read_text() == "old new"


def test_stage_output_directory_replaces_own_output_without_leaving_old_files(tmp_path):
    write_output_directory(tmp_path / "out", "old/a")
    write_files(tmp_path / "out", {".DS_Store": 1})
    write_output_directory(tmp_path / "out", "b")
    assert (list_visible_names(tmp_path / "out"), os.listdir(tmp_path)) == (["b"], ["out"])


@pytest.mark.parametrize(
    ("command", "added_files"), [("calibrate", {}), ("finetune", {"vocab/notes.txt": 1})]
)
def test_stage_output_directory_rejects_other_command_or_added_file(command, added_files, tmp_path):
    write_output_directory(tmp_path, "vocab/a")
    write_files(tmp_path, added_files)
    with pytest.raises(InputError, match=f"holds vocab/.*which `{command}` did not write"):
        write_output_directory(tmp_path, "b", command)


def test_stage_output_directory_keeps_file_added_during_run(tmp_path):
    write_output_directory(tmp_path, "a")
    with stage_output_directory(tmp_path, command="finetune", inputs=[]) as directory:
        write_files(directory, {"b": 1})
        write_files(tmp_path, {"notes": 1})
    assert list_visible_names(tmp_path) == ["b", "notes"]


def make_pipeline_files(name, calibration):
    return {"meta.json": {"name": name}, "ner/archive.json": {"calibration": calibration}}


DIRECTORIES_WITHOUT_MANIFEST = {
    "finetune": make_pipeline_files("custom_ner", [0.9, 0.1]),
    "calibrate": make_pipeline_files("pipeline", [0.9, 0.1]),
    "teacher": {"config.json": {"id2label": {"0": "U-PER"}}, "model.safetensors": 1},
    "vectors train": {"archive.json": {"kind": "table"}, "arrays.safetensors": 1},
    "vectors count": {"typed/archive.json": {}, "lexicon/arrays.safetensors": 1},
    "spacy train": make_pipeline_files("pipeline", [1.0, 0.0]),
    "transformers": {"config.json": {"id2label": {"0": "B-PER"}}, "model.safetensors": 1},
    "component": {"archive.json": {"calibration": [1.0, 0.0]}, "arrays.safetensors": 1},
}


@pytest.mark.parametrize("command", list(DIRECTORIES_WITHOUT_MANIFEST)[:5])
def test_stage_output_directory_recognizes_only_own_output_without_manifest(command, tmp_path):
    for writer, contents in DIRECTORIES_WITHOUT_MANIFEST.items():
        write_files(directory := tmp_path / writer, contents)
        if writer == command:
            write_output_directory(directory, "new", command)
            assert list_visible_names(directory) == ["new"]
        else:
            with pytest.raises(InputError, match="did not write"):
                write_output_directory(directory, "new", command)
