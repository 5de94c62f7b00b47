"""Decides what a command may replace, and replaces it only after the command has succeeded."""

import os
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from ..errors import InputError
from .files import STANDARD_INPUT
from .output_kinds import (
    FILE_SIGNATURES,
    find_foreign_file,
    has_file_kind,
    read_file_head,
    write_manifest,
)

Paths = Iterable[Path | str | None]

_COMPARED_SIZE = 4096
_ADVICE = "Choose another output."


def _is_redirected_to(stream: TextIO, path: Path) -> bool:
    """Check whether the shell has opened the regular file `path` as a standard stream."""
    try:
        status = os.fstat(stream.fileno())
        return stat.S_ISREG(status.st_mode) and os.path.samestat(status, path.stat())
    except (AttributeError, OSError, ValueError):  # no such file, or no file descriptor
        return False


def _is_piped_to_standard_input(path: Path) -> bool:
    """In `cat path | ...`, only the content shows where the input comes from."""
    stream: Any = sys.stdin.buffer
    if not path.is_file() or stream.isatty() or not hasattr(stream, "peek"):
        return False
    head = stream.peek()[:_COMPARED_SIZE]
    return bool(head) and read_file_head(path).startswith(head)


def _is_same_path(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    # Many file systems ignore letter case.
    return os.path.realpath(first).casefold() == os.path.realpath(second).casefold()


def _validate_inputs(output: Path, inputs: Paths) -> None:
    if not output.exists():
        return
    if _is_redirected_to(sys.stdin, output):
        raise InputError(f"Writing {output} would destroy the standard input. {_ADVICE}")
    for name in filter(None, inputs):
        if name == STANDARD_INPUT and _is_piped_to_standard_input(output):
            raise InputError(f"The standard input seems to be read from {output}. {_ADVICE}")
        source = Path(name)
        if not source.exists():  # a model's name
            continue
        sources = [source, *(source.rglob("*") if source.is_dir() and output.is_file() else ())]
        if output.resolve() in source.resolve().parents or any(
            _is_same_path(path, output) for path in sources if path.exists()
        ):
            raise InputError(f"Writing {output} would destroy the input {source}. {_ADVICE}")


def validate_standard_output(inputs: Paths) -> None:
    """Raise InputError if standard output is appended to an input, which would never end.

    inputs (Paths): The files that the command reads. None is ignored.
    """
    for source in filter(None, inputs):
        if _is_redirected_to(sys.stdout, Path(source)):
            raise InputError(f"Standard output is redirected to the input {source}. {_ADVICE}")


@contextmanager
def _create_staging_directory(target: Path) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    directory = target.parent / f".partial-{secrets.token_hex(8)}"
    try:
        # On Windows, files keep the owner-only ACL that mode 0o700 (as in tempfile) gives them.
        directory.mkdir(0o777 if os.name == "nt" else 0o700)
        yield directory
    finally:
        shutil.rmtree(directory, ignore_errors=True)


@contextmanager
def write_file_atomically(path: Path) -> Iterator[Path]:
    """Replace a file in one step, unconditionally. For a user's path, see `stage_output_file`.

    path (Path): The file to create or replace. A symbolic link is followed.
    YIELDS (Path): A temporary path of the same name, which is renamed if the block succeeds.
    """
    target = path.resolve()
    with _create_staging_directory(target) as directory:
        yield (temporary_path := directory / path.name)
        if target.exists():
            shutil.copymode(target, temporary_path)
        temporary_path.replace(target)


@contextmanager
def _append_to_stream(stream: TextIO, file_name: str) -> Iterator[Path]:
    """Opening /dev/stdout for writing would truncate the file that it is redirected to."""
    with tempfile.TemporaryDirectory() as directory:
        yield (temporary_path := Path(directory, file_name))
        stream.flush()
        with temporary_path.open("rb") as file:
            shutil.copyfileobj(file, stream.buffer)
        stream.flush()


@contextmanager
def stage_output_file(
    path: Path, *, inputs: Paths, kind: str | None = None, other_outputs: Paths = ()
) -> Iterator[Path]:
    """Write a file that may replace only a file of the same kind. Enter this before the work.

    path (Path): The output. A pipe or device is written directly.
    inputs (Paths): Every file, directory and model that the command reads. None is ignored.
        Add STANDARD_INPUT if that is read.
    kind (str | None): The format, as a key of FILE_SIGNATURES. By default the extension of
        `path`, or `.jsonl` if it has none.
    other_outputs (Paths): The other outputs of the same run. None is ignored.
    YIELDS (Path): The path to write to. It replaces `path` if the block succeeds.
    """
    if path.is_dir():
        raise InputError(f"Expected the output {path} to be a file, got a directory. {_ADVICE}")
    if any(_is_same_path(path, Path(other)) for other in filter(None, other_outputs)):
        raise InputError(f"Expected distinct outputs, got {path} twice. {_ADVICE}")
    if path.exists() and not path.is_file():
        yield path
        return
    _validate_inputs(path, inputs)
    for stream in (sys.stdout, sys.stderr):
        if _is_redirected_to(stream, path):
            with _append_to_stream(stream, path.name) as temporary_path:
                yield temporary_path
            return
    file_extension = path.suffix.lower()
    kind = kind or file_extension or ".jsonl"
    if file_extension in FILE_SIGNATURES and file_extension != kind:
        raise InputError(f"Expected the name of the output to end in {kind}, got {path}.")
    if path.exists() and not has_file_kind(path, kind):
        raise InputError(f"{path} exists and is not a {kind} file. {_ADVICE}")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only. {_ADVICE}")
    with write_file_atomically(path) as temporary_path:
        yield temporary_path


def _validate_directory(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise InputError(f"Expected the output {path} to be a directory, got a file. {_ADVICE}")


def _make_foreign_file_error(directory: Path, file_name: str, command: str) -> InputError:
    return InputError(
        f"{directory} holds {file_name}, which `{command}` did not write. Expected a new or empty "
        f"directory, or only an earlier output of `{command}`. {_ADVICE}"
    )


def validate_resumable_directory(
    path: Path, *, command: str, marker_file: str, file_patterns: Iterable[str]
) -> None:
    """Raise InputError unless a directory is new, empty or holds only an interrupted run.

    path (Path): The directory that the command adds files to with `write_file_atomically`.
    command (str): The command's name, for the error message.
    marker_file (str): The name of the file that the command writes first.
    file_patterns (Iterable[str]): Glob patterns for the names of its other files.
    """
    _validate_directory(path)
    own_patterns = [marker_file, *file_patterns] if (path / marker_file).exists() else []
    for entry in sorted(path.glob("[!.]*")):
        if not any(map(entry.match, own_patterns)):
            raise _make_foreign_file_error(path, entry.name, command)


@contextmanager
def stage_output_directory(path: Path, *, command: str, inputs: Paths) -> Iterator[Path]:
    """Write a directory that may replace only the same command's output. Enter this first.

    path (Path): The output.
    command (str): The command's name as typed, such as `finetune` or `vectors train`.
    inputs (Paths): Every file, directory and model that the command reads. None is ignored.
    YIELDS (Path): An empty directory. Its files replace those of `path` if the block succeeds.
    """
    _validate_directory(path)
    _validate_inputs(path, inputs)
    if path.exists() and (foreign_file := find_foreign_file(path, command)):
        raise _make_foreign_file_error(path, foreign_file, command)
    target = path.resolve()
    # Files that appear while the command runs are not among these, so they stay.
    old_entries = list(target.iterdir()) if target.exists() else []
    with _create_staging_directory(target) as directory, ExitStack() as rollback:
        new_directory, old_directory = directory / "new", directory / "old"
        new_directory.mkdir()
        old_directory.mkdir()
        yield new_directory
        write_manifest(new_directory, command)
        # The directory itself stays, since it may be a shell's working directory.
        target.mkdir(exist_ok=True)
        moves = [(entry, old_directory / entry.name) for entry in old_entries if entry.exists()]
        moves += [(entry, target / entry.name) for entry in new_directory.iterdir()]
        for source, destination in moves:
            source.replace(destination)
            rollback.callback(destination.replace, source)
        rollback.pop_all()
