"""Opens a file of posts in the format that its file extension names."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ...errors import InputError
from ..files import STANDARD_INPUT, UTF8, get_file_extension, limit_line_length, read_chunks
from .delimited import read_delimited
from .json_posts import read_json_posts
from .table import InputFormat, Table, number_texts
from .tweets import ARCHIVE_PREFIX

_FORMATS_BY_EXTENSION = {
    **dict.fromkeys([".csv", ".tsv"], InputFormat.CSV),
    **dict.fromkeys([".jsonl", ".ndjson", ".json", ".js"], InputFormat.JSON),
    **dict.fromkeys([".xlsx", ".xlsm"], InputFormat.XLSX),
    ".parquet": InputFormat.PARQUET,
    ".docx": InputFormat.DOCX,
}
_UNSUPPORTED_EXTENSIONS = {
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], ".xlsx or .csv"),
    **dict.fromkeys([".doc", ".odt", ".rtf", ".pages", ".pdf"], ".docx or .txt"),
}
_JSON_START = re.compile(r'\s*(?:\[\s*$|\[?\s*\{\s*(?:"|$))')
_BYTE_ORDER_MARK = "\ufeff"


def get_input_format(path: Path | None) -> InputFormat | None:
    """Get the format that a path names.

    path (Path | None): A file, a directory of Parquet parts, or None for standard input.
    RETURNS (InputFormat | None): The format, or None if the file extension names none.
    """
    if path is None:
        return None
    if path.is_dir():
        return InputFormat.PARQUET
    file_extension = get_file_extension(path)
    if file_extension in _UNSUPPORTED_EXTENSIONS:
        raise InputError(
            f"{path}: {file_extension} files cannot be read. "
            f"Save it as {_UNSUPPORTED_EXTENSIONS[file_extension]}."
        )
    return _FORMATS_BY_EXTENSION.get(file_extension)


def _open_chunks(path: Path | None, encoding: str) -> tuple[str, Iterator[str], str]:
    """Get the first chunk, all chunks, and the codec that reproduces the byte-order mark."""
    encoding = "utf-8" if encoding == UTF8 else encoding
    chunks = read_chunks(path, encoding, newline="")
    first_chunk = next(chunks, "")
    if encoding == "utf-8" and first_chunk.startswith(_BYTE_ORDER_MARK):
        first_chunk, encoding = first_chunk[1:], UTF8
    return first_chunk, chain(filter(None, [first_chunk]), chunks), encoding


def read_table(
    path: Path | None,
    *,
    columns: Sequence[str] = (),
    sheet_name: str | None = None,
    encoding: str = UTF8,
    input_format: InputFormat | None = None,
    keep_empty_rows: bool = False,
    keep_line_endings: bool = False,
) -> Table:
    """Open a file of posts. It is read once, so it may be a pipe.

    path (Path | None): A file, a directory of Parquet parts, or None for standard input.
    columns (Sequence[str]): The text columns. If empty, a default name is searched.
    sheet_name (str | None): The worksheet of a workbook.
    encoding (str): The encoding of a text format.
    input_format (InputFormat | None): The format. By default the file extension names it; else
        the input is JSON or delimited if `columns` is given, and one text a line if not.
    keep_empty_rows (bool): Whether a table's rows without content are returned.
    keep_line_endings (bool): Whether the texts of a plain text file keep their line endings.
    RETURNS (Table): The table.
    """
    input_format = input_format or get_input_format(path)
    if input_format in (InputFormat.XLSX, InputFormat.PARQUET, InputFormat.DOCX):
        if path is None:
            raise InputError(f"Expected --input with --format {input_format}, got none.")
        # Each library is imported only when it is used, to keep the start-up short.
        if input_format is InputFormat.XLSX:
            from .excel import read_excel

            return read_excel(path, columns, sheet_name, keep_empty_rows=keep_empty_rows)
        if input_format is InputFormat.PARQUET:
            from .parquet import read_parquet

            return read_parquet(path, columns)
        from ..documents import WordDocument

        return Table(path, input_format, number_texts(WordDocument(path).get_paragraph_texts()))

    origin = path or STANDARD_INPUT
    first_chunk, chunks, encoding = _open_chunks(path, encoding)
    if input_format is None and columns:
        is_json = _JSON_START.match(first_chunk) or ARCHIVE_PREFIX.match(first_chunk)
        input_format = InputFormat.JSON if is_json else InputFormat.CSV
    if input_format is InputFormat.JSON:
        return read_json_posts(origin, chunks, columns)
    lines = limit_line_length(chunks, origin)
    if input_format is InputFormat.CSV:
        return read_delimited(
            origin, lines, columns, encoding=encoding, keep_empty_rows=keep_empty_rows
        )
    texts = lines if keep_line_endings else (line.rstrip("\r\n") for line in lines)
    return Table(origin, InputFormat.TEXT, number_texts(texts), encoding=encoding)
