"""The compiled path as it is deployed: without torch, and with or without a disk cache."""

import os
import subprocess
import sys

import numba
import pytest
import spacy

from spacy_turkish_ner.compilation import compile_kernel

WITHOUT_TORCH = """
import sys
sys.modules["torch"] = sys.modules["torchcrf"] = None
import spacy, spacy_turkish_ner
from spacy_turkish_ner.errors import InputError

spacy_turkish_ner.load().to_disk(sys.argv[1])
nlp = spacy.load(sys.argv[1])
print(*nlp("yarin ayseyle trabzona gidiyom").ents, len(spacy.load(sys.argv[2])("Ali geldi")))
try:
    nlp.get_pipe("turkish_ner").add_label("NEW")
except InputError as error:
    print(error)
"""
HASH_WORDS = """
from spacy_turkish_ner.string_index import StringIndex
print(StringIndex(["a", "b"]).find_strings(["b"]))
"""


def test_tagging_and_saving_work_without_torch(make_examples, tmp_path):
    trained = spacy.blank("tr")
    trained.add_pipe("bilstm_crf_ner")
    trained.initialize(lambda: make_examples(trained))
    trained.to_disk(tmp_path / "trained")
    command = [sys.executable, "-c", WITHOUT_TORCH, tmp_path / "bundled", tmp_path / "trained"]
    entities, message = subprocess.check_output(command, text=True).splitlines()
    assert entities == "ayseyle trabzona 2"
    assert 'pip install ".[train]"' in message


def test_processes_that_start_together_share_one_empty_cache(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", HASH_WORDS]
    processes = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in "abc"]
    assert [process.communicate()[0].strip() for process in processes] == [b"[1]"] * 3
    cached_files = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*.nbc")}
    assert subprocess.check_output(command, env=environment).strip() == b"[1]"
    assert cached_files == {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*.nbc")} != {}


def test_kernel_compiles_when_no_cache_directory_is_writable(monkeypatch):
    def deny_access(locator):
        raise PermissionError

    def add_one(value):
        return value + 1

    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", deny_access)
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(cache=True)(add_one)
    assert compile_kernel(add_one)(1) == 2
