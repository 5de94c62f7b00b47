"""The documented command lines of the workflows, in a copy of the repository."""

import hashlib
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path

import pytest
import spacy
import srsly

from spacy_turkish_ner.vectors.storage import load_vectors

ROOT = Path(__file__).parent.parent
SHORT_SCHEDULE = "--training.max_steps 2 --training.eval_frequency 2"
# Each asset is replaced with this corpus.
CONLL = "".join(f"{name} B-PER\ngeldi O\n\n" for name in ("Ali", "Can", "Ece", "Naz")).encode()
run_subprocess = subprocess.run


def read_commands(page):
    """The lines of a page's shell blocks, split into arguments."""
    text = (ROOT / "docs" / page).read_text("utf-8").replace("\\\n", "")
    lines = "".join(re.findall(r"```sh\n(.*?)```", text, re.S)).splitlines()
    return [shlex.split(line, comments=True) for line in lines]


def run_in_process(command, *, check=False, **options):
    """A replacement for `subprocess.run` that saves each step the import of spaCy and torch."""
    command = list(map(str, command))
    if command[0] == "spacy-turkish-ner":
        command[:1] = [sys.executable, "-m", "spacy_turkish_ner"]
    if command[0] not in (sys.executable, "python") or "pip" in command:
        return run_subprocess(command, check=check, **options)
    if "project" in command[-3:-1]:
        command.append(".")  # weasel's default is the working directory at the time of its import
    exit_code = 0
    with pytest.MonkeyPatch.context() as patch:
        try:
            if command[1] == "-m":
                app = import_module(f"{command[2]}.cli").app
                app(command[3:], prog_name=command[2])
            else:
                patch.setattr(sys, "argv", command[1:])
                patch.setattr(sys, "path", [str(Path(command[1]).resolve().parent), *sys.path])
                runpy.run_path(command[1], run_name="__main__")
        except SystemExit as error:
            exit_code = error.code or 0
    assert not (check and exit_code), (command, exit_code)
    return subprocess.CompletedProcess(command, exit_code, "")


def run_command(command, check=True):
    return run_in_process(
        shlex.split(command) if isinstance(command, str) else command, check=check
    )


def run_python(*arguments, cwd):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    result = run_subprocess(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=environment | {"PIP_NO_INDEX": "1"},
        capture_output=True,
        text=True,
    )
    assert not result.returncode, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def asset_url(tmp_path_factory):
    directory = tmp_path_factory.mktemp("server")
    (directory / "corpus.conll").write_bytes(CONLL)
    handler = partial(SimpleHTTPRequestHandler, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/corpus.conll"
        server.shutdown()


@pytest.fixture
def clone(asset_url, corpus, vectors, tmp_path, monkeypatch):
    """The working directory: a clone with local assets, and the files that the docs name."""
    clone = tmp_path / "clone"
    ignore = shutil.ignore_patterns("downloads", "__pycache__", "project.lock")
    for name in ("assets", "configs", "scripts", "benchmarks", "projects", "spacy_turkish_ner"):
        shutil.copytree(ROOT / name, clone / name, ignore=ignore)
    for name in ("project.yml", "setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, clone)
    for path in (clone / "project.yml", clone / "projects/papers/project.yml"):
        project = srsly.read_yaml(path)
        for asset in project["assets"]:
            asset.update(url=asset_url, checksum=hashlib.md5(CONLL).hexdigest())
        srsly.write_yaml(path, project)
    for split, name in (("train", "tweets"), ("dev", "dev"), ("test", "test")):
        shutil.copy(ROOT / f"assets/tweets-{split}.jsonl", clone / f"{name}.jsonl")
    for name in ("tweets", "train"):
        shutil.copy(corpus / "tweets-train.spacy", clone / f"{name}.spacy")
    shutil.copy(corpus / "tweets-dev.spacy", clone / "dev.spacy")
    shutil.copy(corpus / "news.spacy", clone)
    (clone / "cc.tr.300.bin").write_text("2 2\nyarın 1 0\nizmir 0 1\n", "utf-8")
    monkeypatch.chdir(clone)
    monkeypatch.setattr(subprocess, "run", run_in_process)
    monkeypatch.setenv("SPACY_CONFIG_OVERRIDES", SHORT_SCHEDULE)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return clone


def test_documented_workflows_build_models_that_find_entities(clone):
    f_scores = []
    for command in read_commands("workflows.md"):
        run_command(command)
        f_scores.append(srsly.read_json("work/sample/scores.json")["ents_f"])
    assert min(f_scores[:2]) > 0.7  # the workflow `open`
    assert load_vectors("work/sample/vectors").words == ["yarın", "izmir"]
    assert (clone / "dist/tr_ner_social-0.1.0-py3-none-any.whl").exists()


def test_workflow_all_gives_wheel_that_works_outside_the_clone(clone, tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_CONFIG_OVERRIDES", "--training.max_steps 100")
    run_command("python -m spacy project run all")
    assert srsly.read_json("work/sample/scores.json")["ents_f"] > 0.2
    site = tmp_path / "site"
    pip = ["-m", "pip", "--quiet"]
    run_python(*pip, "wheel", ".", "--no-deps", "--no-build-isolation", "-w", "dist", cwd=clone)
    run_python(*pip, "install", "--no-deps", "--target", site, *clone.glob("dist/*.whl"), cwd=clone)
    script = (
        "import spacy, spacy_turkish_ner as package; print(package.__file__);"
        "print(*spacy.load('tr_ner_social').pipe_names);"
        "print(*[e._.base_name for e in package.load()('yarin ayseyle trabzona gidiyom').ents])"
    )
    origin, pipes, names = run_python("-c", script, cwd=site).splitlines()
    assert origin.startswith(str(site))
    assert (pipes, names) == ("hashtag_splitter ner", "ayse trabzon")
    for path in (ROOT / "spacy_turkish_ner").rglob("*"):
        if path.suffix in (".html", ".txt", ".jsonl", ".safetensors"):
            assert (site / path.relative_to(ROOT)).exists()


@pytest.mark.parametrize("is_windows", [False, True])
def test_convert_step_accepts_paths_with_spaces(is_windows, clone, monkeypatch):
    monkeypatch.setattr("weasel.util.commands.is_windows", is_windows)
    Path("tweets.jsonl").rename("Ali'nin tweetleri.jsonl")
    variables = """--vars.train "Ali'nin tweetleri.jsonl" --vars.output_directory "my output" """
    run_command(f"python -m spacy project run convert . {variables}")
    assert (clone / "my output/corpus/train.spacy").exists()


def test_vectors_step_runs_again_only_after_its_text_changed(clone, capsys):
    command = "python -m spacy project run vectors . --vars.vectors 'train word2vec own.txt'"
    for word, is_skipped in (("elma", False), (None, True), ("armut", False)):
        if word:
            Path("own.txt").write_text(f"{word}\n" * 5)
        run_command(command)
        assert ("is up to date" in capsys.readouterr().out) == is_skipped
    assert load_vectors("work/sample/vectors").words == ["armut"]


def test_download_step_fails_on_wrong_checksum(clone):
    checksum = hashlib.md5(CONLL).hexdigest()
    Path("project.yml").write_text(Path("project.yml").read_text().replace(checksum, "a" * 32))
    message = run_command("python -m spacy project run download", check=False).returncode
    assert f"nakba-aa.conll to have the MD5 checksum {'a' * 32}, got {checksum}" in message


def test_documented_vector_and_training_commands_run(clone, capsys):
    small_model = "--components.ner.model.context.hidden 8 --components.ner.model.shared_width 8"
    for command in read_commands("vectors.md") + read_commands("training.md"):
        if "cross-validate" in command:
            command += ["--warm-steps", "2", "--max-folds", "1", *small_model.split()]
        run_command(command)
    assert spacy.load("my_model/model-best")("yarin ayseyle trabzona gidiyom").ents
    assert "ents_f" in json.loads(Path("folds/fold-0.json").read_text())
    # `debug data` exits with 1, because the sample is small.
    run_command("python -m spacy debug data my_model/model-best/config.cfg", check=False)
    run_command("python -m spacy debug config configs/thesis.cfg --paths.dev dev.spacy")
    output = capsys.readouterr().out
    assert "Corpus is loadable" in output and "Config is valid" in output


def test_papers_runs_rows_with_data_and_lists_the_others(clone, vectors, monkeypatch, capsys):
    monkeypatch.setattr("spacy.util.is_package", lambda name: False)
    Path("data/raw/en").mkdir(parents=True)
    for name in ("word2vec", "fasttext", "morph2vec"):
        shutil.copytree(vectors / name, f"work/vectors/en-{name}")
    shutil.copytree(vectors / "fasttext", "ft")
    for command in read_commands("papers.md"):
        run_command(command)
    output = capsys.readouterr().out
    assert len(re.findall(r"^wnut .*: dev \d.*wnut17-test", output, re.M)) == 3
    assert re.search(r"milliyet window: skipped.*\n.*milliyet-train.txt .*ask its authors", output)


def test_papers_builds_the_teacher_for_best_rows(clone, vectors, tiny_encoder, capsys):
    inputs = {
        "assets/raw.txt": ["raw/tr/raw.txt"],
        "assets/tweets-train.jsonl": ["social/train.jsonl", "research/milliyet-train.txt"],
        "assets/tweets-dev.jsonl": ["social/dev.jsonl"],
        "assets/news.txt": ["open/nakba-aa.conll", "research/milliyet-test.txt"],
    }
    for source, names in inputs.items():
        for name in names:
            Path("data", name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, Path("data", name))
    shutil.copytree(vectors / "fasttext", "work/vectors/fasttext")
    run_command(["spacy-turkish-ner", "vectors", "pieces", tiny_encoder, "-o", "work/vectors/xlmr"])
    run_command("python -m spacy project run row projects/papers --vars.row 'best milliyet'")
    assert re.search(r"^best milliyet: dev \d.*milliyet-test", capsys.readouterr().out, re.M)
