"""Runs `tag`: connects the input, the pipeline, the workers and the outputs."""

import sys
from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language

from ..errors import InputError
from ..io.files import STANDARD_INPUT
from ..io.output import stage_output_file, validate_standard_output
from ..io.tables.columns import get_nested_value
from ..io.tables.reading import read_table
from ..io.tables.table import InputFormat, NumberedRow, Table, number_texts
from ..pipeline.loading import load_pipeline
from ..pipeline.lookup import get_recognizers
from . import batching
from .batch_processor import BatchProcessor, BatchResult
from .names.aliases import read_aliases
from .names.counting import NameCounter, NameTable
from .names.output import format_summary, get_names_writer
from .options import OutputFormat, TagOptions
from .table_formats import write_entity_table, write_table_copy
from .text_formats import HTML_PAGE, JSON_LINES, PLAIN_TEXT, TextFormat
from .workers import map_in_processes

if TYPE_CHECKING:
    from .copies.rows import RowRedactor
    from .redaction.redactor import Redactor

MAX_DOCUMENT_LENGTH = 1_000_000
_MAX_USUAL_DOCUMENT_LINE_COUNT = 500
_PER_LINE_HINT = (
    "A name found in one line is removed from the others. "
    "If the lines are unrelated posts, add --per-line to remove fewer ordinary words."
)

_TEXT_FORMATS: dict[OutputFormat | None, TextFormat] = {
    OutputFormat.JSON_LINES: JSON_LINES,
    OutputFormat.HTML: HTML_PAGE,
    OutputFormat.TEXT_COPY: PLAIN_TEXT,
}


class TagRun:
    """One run of `tag`."""

    def __init__(self, options: TagOptions) -> None:
        """Validate the options. Nothing is loaded yet.

        options (TagOptions): The options.
        """
        self.options = options
        self.output_format = options.get_output_format()
        self.is_interactive = not (options.texts or options.input_path) and sys.stdin.isatty()
        self.replacement_counts: Counter[str] = Counter()
        self.aliases = (
            read_aliases(options.aliases_path, options.encoding) if options.aliases_path else []
        )
        self.counts_names = (
            options.has_names_output or self.output_format is OutputFormat.ENTITY_TABLE
        )
        self.name_counter = NameCounter(self.aliases)

    @cached_property
    def nlp(self) -> Language:
        options = self.options
        # A handle identifies a person as well as the name does.
        nlp = load_pipeline(
            options.model, mentions=options.mentions or bool(options.redacted_labels)
        )
        if options.threshold is not None:
            for recognizer in get_recognizers(nlp):
                recognizer.threshold = options.threshold
        if self.aliases:
            from ..pipeline.name_ruler import add_name_ruler

            add_name_ruler(nlp, self.aliases)
        labels = sorted({label.upper() for labels in nlp.pipe_labels.values() for label in labels})
        for label in options.summary_labels:
            if label.upper() not in labels:
                raise InputError(f"Expected --summary-label to be one of {labels}, got {label!r}.")
        return nlp

    @cached_property
    def redactor(self) -> "Redactor | None":
        if not self.options.redacted_labels:
            return None
        from .redaction.redactor import Redactor

        return Redactor(self.nlp, self.options.redacted_labels, self.options.numbered)

    @cached_property
    def name_table(self) -> NameTable:
        return self.name_counter.build_table()

    def execute(self) -> None:
        """Write the outputs, then print the summary and the numbers of replacements."""
        options = self.options
        source = None if options.texts else options.input_path or STANDARD_INPUT
        inputs = [source, options.aliases_path, options.model]
        validate_standard_output(inputs)
        write_names = options.names_path and get_names_writer(options.names_path)
        with ExitStack() as stack:
            output_path, names_path = (
                path
                and stack.enter_context(
                    stage_output_file(path, inputs=inputs, other_outputs=[other])
                )
                for path, other in [
                    (options.output_path, options.names_path),
                    (options.names_path, options.output_path),
                ]
            )
            if self.output_format is OutputFormat.WORD_COPY:
                self._write_word_copy(output_path)
            else:
                self._write_posts(output_path)
            if write_names and names_path:
                write_names(self.name_table, names_path)
        if options.summary:
            for line in format_summary(self.name_table, options.top_count, options.summary_labels):
                print(line)
        if self.redactor:
            from .redaction.replacements import format_counts

            print(format_counts(self.replacement_counts), file=sys.stderr)

    def _write_word_copy(self, path: Path | None) -> None:
        from .copies.word import redact_word_document

        assert self.redactor and self.options.input_path and path
        self.replacement_counts = redact_word_document(
            self.redactor,
            self.options.input_path,
            path,
            keep_images=self.options.keep_images,
            max_length=self.nlp.max_length,
        )

    def _read_table(self) -> Table:
        options = self.options
        is_text_copy = self.output_format is OutputFormat.TEXT_COPY
        if options.texts:
            texts = (text + "\n" * is_text_copy for text in options.texts)
            return Table("the arguments", InputFormat.TEXT, number_texts(texts))
        return read_table(
            options.input_path,
            columns=options.columns,
            sheet_name=options.sheet_name,
            encoding=options.encoding,
            input_format=options.input_format,
            keep_empty_rows=self.output_format is OutputFormat.TABLE_COPY,
            keep_line_endings=is_text_copy,
        )

    def _write_posts(self, path: Path | None) -> None:
        table = self._read_table()
        with closing(self._process_rows(table)) as results:
            batches = (result.posts for result in results)
            if text_format := _TEXT_FORMATS.get(self.output_format):
                encoding = table.encoding if text_format is PLAIN_TEXT else "utf-8"
                _write_text(path, encoding, text_format, results)
            elif path is None:
                deque(results, maxlen=0)
            elif self.output_format is OutputFormat.ENTITY_TABLE:
                write_entity_table(path, table, batches, lambda: self.name_table.get_group_name)
            elif self.output_format is OutputFormat.TABLE_COPY:
                layout, counts = self._create_row_redactor(table).redact_title_rows()
                self.replacement_counts.update(counts)
                write_table_copy(path, layout, batches)
                if table.skipped_sheet_names:
                    print(f"Left out the sheets {table.skipped_sheet_names}.", file=sys.stderr)
            else:
                from .doc_bins import write_doc_bin

                write_doc_bin(path, table, batches)

    def _create_row_redactor(self, table: Table) -> "RowRedactor":
        from .copies.rows import RowRedactor

        assert self.redactor
        is_copy = self.output_format in (OutputFormat.TABLE_COPY, OutputFormat.TEXT_COPY)
        return RowRedactor(self.redactor, table, needs_spans=self.counts_names or not is_copy)

    def _batch_rows(self, table: Table, *, is_document: bool) -> Iterator[list[NumberedRow]]:
        def get_text_length(numbered_row: NumberedRow) -> int:
            text = get_nested_value(numbered_row[1], table.text_paths[0])
            return len(text) if isinstance(text, str | bytes) else 0

        if not is_document:
            batch_length = 0 if self.is_interactive else batching.BATCH_LENGTH
            yield from batching.batch_by_length(table.rows, get_text_length, batch_length)
            return
        batches = batching.batch_by_length(table.rows, get_text_length, MAX_DOCUMENT_LENGTH, 1)
        for index, batch in enumerate(batches):
            if self.options.numbered and (index or next(batches, None)):
                raise InputError(
                    f"{table.origin}: expected a document of at most {MAX_DOCUMENT_LENGTH:,} "
                    "characters with --numbered, got more. Split it, or add --per-line."
                )
            if index == 0 and len(batch) > _MAX_USUAL_DOCUMENT_LINE_COUNT:
                print(_PER_LINE_HINT, file=sys.stderr)
            yield batch

    def _process_rows(self, table: Table) -> Generator[BatchResult, None, None]:
        options = self.options
        is_document = (
            self.redactor is not None
            and table.input_format in (InputFormat.TEXT, InputFormat.DOCX)
            and not (options.per_line or options.texts or self.is_interactive)
        )
        layout = replace(table, rows=())
        text_format = _TEXT_FORMATS.get(self.output_format)
        processor = BatchProcessor(
            nlp=self.nlp,
            table=layout,
            needs_posts=self.counts_names or text_format is None,
            text_format=text_format,
            row_redactor=self._create_row_redactor(layout) if self.redactor else None,
            is_document=is_document,
        )
        process_count = 1 if self.is_interactive else options.process_count
        batches = self._batch_rows(table, is_document=is_document)
        prints_posts = options.output_path is None and text_format and sys.stdout.isatty()
        hides_progress = self.is_interactive or prints_posts or not sys.stderr.isatty()
        with closing(map_in_processes(processor, batches, process_count)) as results:
            for result in results if hides_progress else _show_progress(results):
                self.replacement_counts.update(result.replacement_counts)
                if self.counts_names:
                    for post in result.posts:
                        self.name_counter.add_post(*post.join_texts())
                yield result


def _show_progress(results: Iterable[BatchResult]) -> Iterator[BatchResult]:
    from tqdm import tqdm

    with tqdm(unit=" texts", delay=1) as progress_bar:
        for result in results:
            progress_bar.update(result.row_count)
            yield result


def _write_text(
    path: Path | None, encoding: str, text_format: TextFormat, results: Iterable[BatchResult]
) -> None:
    with path.open("w", encoding=encoding, newline="") if path else nullcontext(sys.stdout) as file:
        file.write(text_format.header)
        for result in results:
            file.write(result.serialized_posts)
            file.flush()
        file.write(text_format.footer)
