import bz2
import gzip
import lzma
import os
import threading
import tracemalloc

import pytest

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.io import files
from spacy_turkish_ner.io.files import list_files, read_lines

TEXT = "Ayşe geldi\r\nİzmir\n"
COMPRESSORS = {".GZ": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.mark.parametrize("file_extension", COMPRESSORS)
def test_read_lines_decompresses_file_and_rejects_truncated_copy(file_extension, tmp_path):
    content = COMPRESSORS[file_extension](TEXT.encode())
    (path := tmp_path / f"a.txt{file_extension}").write_bytes(content)
    assert list(read_lines(path)) == ["Ayşe geldi", "İzmir"]
    path.write_bytes(content[:-12])
    with pytest.raises(InputError, match="truncated or damaged"):
        list(read_lines(path))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT.encode("cp1254"), "--encoding .*cp1254"),
        (TEXT.encode("utf-16"), r"--encoding utf-16\."),
        (TEXT.encode("utf-16-le"), "--encoding utf-16-le"),
        (TEXT.encode("utf-16-be"), "--encoding utf-16-be"),
        (b"PK\x03\x04\x14", r"\.docx"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\xd0\xcf\x11\xe0\xa1", r"\.xls"),
    ],
)
def test_read_lines_names_cause_for_other_content(content, message, tmp_path):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_lines(tmp_path / "a"))


def test_read_lines_decodes_named_encoding(write_file):
    path = write_file("a", TEXT, "utf-16-le")
    assert list(read_lines(path, "utf-16-le")) == ["Ayşe geldi", "İzmir"]


def test_read_lines_rejects_long_line_in_bounded_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_LENGTH", 1000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a" * 1000 + b"\n" + b"b" * 20_000_000))
    tracemalloc.start()
    with pytest.raises(InputError, match="line 2: expected at most 1,000 characters"):
        list(read_lines(tmp_path / "a.gz"))
    peak_size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_size < 1_000_000


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_read_lines_reads_whole_named_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    threading.Thread(target=path.write_text, args=["line\n" * 30_000], daemon=True).start()
    assert list(read_lines(path)) == ["line"] * 30_000


def test_list_files_skips_hidden_directories(write_file, tmp_path):
    (tmp_path / ".git").mkdir()
    write_file(".git/HEAD", "")
    path = write_file("a.txt", "")
    assert list_files([tmp_path]) == [path]
