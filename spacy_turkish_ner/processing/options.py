"""The options of `tag`, and the checks that need no model or input."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ..errors import InputError
from ..io.files import UTF8
from ..io.tables.reading import get_input_format
from ..io.tables.table import InputFormat
from ..io.tables.writing import TABLE_EXTENSIONS
from ..pipeline.loading import BUNDLED


class OutputFormat(StrEnum):
    """What `tag` writes."""

    JSON_LINES = "JSON Lines"
    HTML = "HTML"
    DOC_BIN = "DocBin"
    ENTITY_TABLE = "entity table"
    TABLE_COPY = "table copy"
    TEXT_COPY = "text copy"
    WORD_COPY = "Word copy"


_ANNOTATED_FORMATS = {
    **dict.fromkeys([".jsonl", ".ndjson"], OutputFormat.JSON_LINES),
    ".html": OutputFormat.HTML,
    ".spacy": OutputFormat.DOC_BIN,
}
_TAGGED_FORMATS = _ANNOTATED_FORMATS | dict.fromkeys(TABLE_EXTENSIONS, OutputFormat.ENTITY_TABLE)
_REDACTED_FORMATS = {
    **_ANNOTATED_FORMATS,
    **dict.fromkeys(TABLE_EXTENSIONS, OutputFormat.TABLE_COPY),
    ".txt": OutputFormat.TEXT_COPY,
    ".docx": OutputFormat.WORD_COPY,
}


@dataclass(frozen=True, kw_only=True)
class TagOptions:
    """The options of one run. docs/tagging.md describes each under its command-line name."""

    texts: Sequence[str] = ()
    input_path: Path | None = None
    input_format: InputFormat | None = None
    columns: Sequence[str] = ()
    sheet_name: str | None = None
    encoding: str = UTF8
    output_path: Path | None = None
    model: str = BUNDLED
    threshold: float | None = None
    mentions: bool = False
    redacted_labels: Sequence[str] = ()
    numbered: bool = False
    per_line: bool = False
    keep_images: bool = False
    summary: bool = False
    summary_labels: Sequence[str] = ()
    top_count: int = 10
    names_path: Path | None = None
    aliases_path: Path | None = None
    process_count: int = 1
    gpu_id: int = -1

    def __post_init__(self) -> None:
        if self.texts and (self.input_path or self.columns or self.sheet_name or self.input_format):
            raise InputError(
                "Expected either texts as arguments or a file (--input, --column, --sheet, "
                "--format), got both."
            )
        if self.sheet_name and not self.input_path:
            raise InputError("Expected --input with --sheet, got none.")
        if (self.numbered or self.per_line or self.keep_images) and not self.redacted_labels:
            raise InputError(
                "Expected --redact with --numbered, --per-line and --keep-images, got none."
            )
        if self.summary_labels and not self.summary:
            raise InputError("Expected --summary with --summary-label, got none.")
        if self.gpu_id >= 0 and self.process_count > 1:
            raise InputError(
                f"Expected --processes 1 with --gpu-id, got {self.process_count}: "
                "a forked process cannot use CUDA."
            )
        for number, text in enumerate(self.texts, start=1):
            try:
                text.encode()
            except UnicodeEncodeError as error:
                raise InputError(f"Expected text {number} to be UTF-8, got {text!a}.") from error

    @property
    def has_names_output(self) -> bool:
        return self.summary or self.names_path is not None

    def get_output_format(self) -> OutputFormat | None:
        """Choose the output format, and check that it suits the other options.

        RETURNS (OutputFormat | None): The format, or None if only names are reported.
        """
        if self.output_path is None:
            return None if self.has_names_output else OutputFormat.JSON_LINES
        formats = _REDACTED_FORMATS if self.redacted_labels else _TAGGED_FORMATS
        output_format = formats.get(self.output_path.suffix.lower() or ".jsonl")
        if output_format is None:
            raise InputError(
                f"Expected --output to end in one of {', '.join(_TAGGED_FORMATS)} or, with "
                f"--redact, in .txt or .docx; got {self.output_path}."
            )
        input_format = self.input_format or get_input_format(self.input_path)
        is_document = input_format in (None, InputFormat.TEXT, InputFormat.DOCX)
        if output_format is OutputFormat.TEXT_COPY and (self.columns or not is_document):
            raise InputError("Expected text or .docx input for .txt output, got a table.")
        if output_format is OutputFormat.WORD_COPY:
            if input_format is not InputFormat.DOCX:
                actual = self.input_path or "none"
                raise InputError(f"Expected a .docx --input for .docx output, got {actual}.")
            if self.has_names_output or self.per_line:
                raise InputError("--summary, --names and --per-line do not apply to .docx output.")
        return output_format
