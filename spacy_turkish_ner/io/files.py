"""Streams lines from plain or compressed text files, in one pass and in bounded memory."""

import io
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, TextIO

from ..errors import InputError

UTF8 = "utf-8-sig"
MAX_LINE_LENGTH = 10_000_000
STANDARD_INPUT = "standard input"

_COMPRESSION_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_HEAD_SIZE = 256
_BINARY_FORMATS = {
    b"PK\x03\x04": "a ZIP archive, such as a .docx or .xlsx file",
    b"\xd0\xcf\x11\xe0": "a .doc or .xls file",
    b"%PDF-": "a PDF file",
    b"PAR1\x15": "a Parquet file",
    b"\x1f\x8b": "gzip data, whose file name must end in .gz",
}


def list_files(paths: Iterable[Path]) -> list[Path]:
    """Expand directories to the files below them, skipping hidden files and directories.

    paths (Iterable[Path]): Files and directories.
    RETURNS (list[Path]): The files, in the order of `paths` and sorted within a directory.
    """
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        if not path.is_dir():
            files.append(path)
            continue
        files += sorted(
            file
            for file in path.rglob("*")
            if file.is_file()
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        )
    return files


def get_modification_times(path: Path) -> tuple[int, ...]:
    """Get a cache key that changes when a file or directory does.

    path (Path): A file or directory.
    RETURNS (tuple[int, ...]): Each file's modification time in nanoseconds.
    """
    return tuple(file.stat().st_mtime_ns for file in list_files([path]))


def get_file_extension(path: Path) -> str:
    """Get the extension that names a file's format.

    path (Path): A file name, such as `POSTS.CSV.GZ`.
    RETURNS (str): The extension before any compression extension, in lower case: `.csv`.
    """
    is_compressed = path.suffix.lower() in _COMPRESSION_MODULES
    return (Path(path.stem) if is_compressed else path).suffix.lower()


@contextmanager
def open_text(path: Path | None, encoding: str, newline: str | None = None) -> Iterator[TextIO]:
    """Open a text file or pipe. Decoding and decompression errors become InputError.

    path (Path | None): A plain, .gz, .bz2 or .xz file. None is standard input.
    encoding (str): The text encoding.
    newline (str | None): As for `open`.
    YIELDS (TextIO): The decoded stream.
    """
    origin = path or STANDARD_INPUT
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer if path is None else stack.enter_context(path.open("rb"))
        decompression_errors: tuple[type[Exception], ...] = ()
        if path and (module_name := _COMPRESSION_MODULES.get(path.suffix.lower())):
            module = import_module(module_name)  # Some Python builds lack `lzma`.
            stream = stack.enter_context(module.open(stream))
            decompression_errors = (EOFError, OSError, getattr(module, "LZMAError", zlib.error))
        try:
            stream = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
            _reject_binary_data(stream.peek(_HEAD_SIZE)[:_HEAD_SIZE], origin, encoding)
            file = io.TextIOWrapper(stream, encoding, newline=newline)
            if path is None:
                stack.callback(lambda: file.closed or file.detach())  # Leave standard input open.
            yield file
        except UnicodeError as error:
            raise InputError(
                f"{origin} is not {encoding.removesuffix('-sig')} text. Save it as UTF-8, or name "
                "its encoding with --encoding (Turkish Windows writes cp1254)."
            ) from error
        except decompression_errors as error:
            raise InputError(f"{origin} is truncated or damaged ({error}).") from error


def _reject_binary_data(head: bytes, origin: Path | str, encoding: str) -> None:
    """Name the cause where the decoder would give misleading advice or text full of NUL."""
    for signature, description in _BINARY_FORMATS.items():
        if head.startswith(signature):
            raise InputError(
                f"{origin}: expected text, got {description}. Export it as text or CSV."
            )
    # In UTF-16, every second byte of ASCII text is NUL.
    if 8 * head.count(0) > len(head) and b"\0" not in "a".encode(encoding):
        has_byte_order_mark = head.startswith((b"\xff\xfe", b"\xfe\xff"))
        byte_order = "-le" if head[1::2].count(0) > head[::2].count(0) else "-be"
        raise InputError(
            f"{origin}: expected {encoding.removesuffix('-sig')} text, got NUL bytes. If it is "
            f"UTF-16, add --encoding utf-16{'' if has_byte_order_mark else byte_order}."
        )


def read_chunks(
    path: Path | None, encoding: str = UTF8, newline: str | None = None
) -> Iterator[str]:
    """Read lines with their line endings. A line over MAX_LINE_LENGTH comes in several chunks.

    Use `itertools.chain` to put back the chunks that were inspected to choose a parser.

    path (Path | None): As for `open_text`.
    encoding (str): The text encoding.
    newline (str | None): As for `open`. The `csv` module needs "".
    YIELDS (str): Chunks for `limit_line_length` or `parse_json_values`.
    """
    with open_text(path, encoding, newline) as file:
        yield from iter(partial(file.readline, MAX_LINE_LENGTH + len("\r\n")), "")


def limit_line_length(chunks: Iterable[str], origin: Path | str) -> Iterator[str]:
    """Raise InputError at the first line of more than MAX_LINE_LENGTH characters.

    chunks (Iterable[str]): The output of `read_chunks`.
    origin (Path | str): The input's name in the error message.
    YIELDS (str): Whole lines, with their line endings.
    """
    for line_number, chunk in enumerate(chunks, start=1):
        if len(chunk) > MAX_LINE_LENGTH and len(chunk.rstrip("\r\n")) > MAX_LINE_LENGTH:
            cause = f"expected at most {MAX_LINE_LENGTH:,} characters in a line, got more."
            raise InputError.from_line(origin, line_number, cause)
        yield chunk


def read_lines(path: Path | None, encoding: str = UTF8) -> Iterator[str]:
    """Read the lines of a file, each of at most MAX_LINE_LENGTH characters.

    path (Path | None): As for `open_text`.
    encoding (str): The text encoding.
    YIELDS (str): The lines, without their line endings.
    """
    for line in limit_line_length(read_chunks(path, encoding), path or STANDARD_INPUT):
        yield line.rstrip("\n")
