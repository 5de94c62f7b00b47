"""Recognizes the files and directories that the commands write."""

import json
import re
import zlib
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ..archive import META_FILE

MANIFEST_FILE = ".spacy-turkish-ner.json"

_HEAD_SIZE = 65_536
_JSON_START = rb"(\xef\xbb\xbf)?\s*\{"
_TEXT = rb"(?!%PDF-)[^\0]*\Z"
# By file extension, a pattern for the first bytes of such a file.
FILE_SIGNATURES = {
    ".spacy": rb"(?s).\xa7version",  # after decompression
    ".jsonl": _JSON_START,
    ".ndjson": _JSON_START,
    ".json": _JSON_START,
    ".html": rb"(?i)\s*<!doctype html",
    ".xlsx": rb"PK\x03\x04",
    ".docx": rb"PK\x03\x04",
    ".parquet": rb"PAR1",
    ".csv": _TEXT,
    ".tsv": _TEXT,
    ".txt": _TEXT,
}
_FILE_MANAGER_FILES = {".DS_Store", "Thumbs.db", "desktop.ini"}

# The files of each command's directory, for a directory without a manifest.
_ARCHIVE = (META_FILE, "arrays.safetensors")
_PIPELINE = (
    *("config.cfg", "meta.json", "tokenizer"),
    *("vocab/strings.json", "vocab/lookups.bin", "vocab/key2row", "vocab/vectors*"),
    *(f"*/{name}" for name in _ARCHIVE),
)
_WORD_COUNTS = [f"{part}/{name}" for part in ("typed", "lexicon", "capitals") for name in _ARCHIVE]
_TRANSFORMER = (
    *("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"),
    *("special_tokens_map.json", "vocab.txt", "vocab.json", "merges.txt", "*.model"),
)
_FINETUNED_PIPELINE_NAME = "custom_ner"


def read_file_head(path: Path) -> bytes:
    """Read the start of a file.

    path (Path): A regular file.
    RETURNS (bytes): At most 64 KB.
    """
    with path.open("rb") as file:
        return file.read(_HEAD_SIZE)


def has_file_kind(path: Path, kind: str) -> bool:
    """Check whether a file is empty or starts as files of a kind do.

    path (Path): A regular file.
    kind (str): A file extension.
    RETURNS (bool): False for other content, and for a kind that is not in FILE_SIGNATURES.
    """
    if not (head := read_file_head(path)):
        return True
    if kind == ".spacy":
        try:
            head = zlib.decompressobj().decompress(head, _HEAD_SIZE)
        except zlib.error:
            return False
    return kind in FILE_SIGNATURES and bool(re.match(FILE_SIGNATURES[kind], head))


def _list_relative_paths(directory: Path) -> list[str]:
    return sorted(
        path.relative_to(directory).as_posix()
        for path in directory.rglob("*")
        if (path.is_symlink() or not path.is_dir())
        and path.name not in (MANIFEST_FILE, *_FILE_MANAGER_FILES)
    )


def _read_json_object(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def write_manifest(directory: Path, command: str) -> None:
    """Record which command wrote a directory, and its files.

    directory (Path): The complete output.
    command (str): The command's name, such as `vectors train`.
    """
    manifest = {"command": command, "files": _list_relative_paths(directory)}
    (directory / MANIFEST_FILE).write_text(json.dumps(manifest, indent=2), "utf-8")


def _infer_file_patterns(directory: Path, command: str) -> Iterable[str]:
    """Without a manifest, the metadata must show that `command` wrote the directory."""
    if command == "vectors count":
        return _WORD_COUNTS
    if command.startswith("vectors "):
        return _ARCHIVE if "kind" in _read_json_object(directory / META_FILE) else ()
    if command == "teacher":
        labels = _read_json_object(directory / "config.json").get("id2label", {}).values()
        return _TRANSFORMER if any(label.startswith("U-") for label in labels) else ()
    if _read_json_object(directory / "meta.json").get("name") == _FINETUNED_PIPELINE_NAME:
        return _PIPELINE if command == "finetune" else ()
    is_calibrated = any(
        _read_json_object(path).get("calibration") not in (None, [1.0, 0.0])
        for path in directory.glob(f"*/{META_FILE}")
    )
    return _PIPELINE if command == "calibrate" and is_calibrated else ()


def find_foreign_file(directory: Path, command: str) -> str | None:
    """Find a file that a command did not write.

    directory (Path): An existing directory.
    command (str): The command's name, such as `vectors train`.
    RETURNS (str | None): A path relative to `directory`, or None if there is no such file.
    """
    paths = _list_relative_paths(directory)
    if manifest := _read_json_object(directory / MANIFEST_FILE):
        own_paths = manifest.get("files", ()) if manifest.get("command") == command else ()
    else:
        patterns = _infer_file_patterns(directory, command)
        own_paths = {path for path in paths if any(fnmatchcase(path, glob) for glob in patterns)}
    return next((path for path in paths if path not in own_paths), None)
