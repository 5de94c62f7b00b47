"""`convert`: labelled corpora to DocBin."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from .options import (
    UTF8,
    CorpusFormat,
    Encoding,
    LabelColumn,
    LabelMap,
    TagNames,
    TextColumn,
    split_list,
)


def convert_corpus(
    corpus: Annotated[Path, typer.Argument(help="The labelled file.")],
    output: Annotated[Path, typer.Argument(help="The .spacy file to write.")],
    file_format: CorpusFormat = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    tag_names: TagNames = "",
    encoding: Encoding = UTF8,
    labels: LabelMap = "",
    keep: Annotated[str, typer.Option(help="Keep only these labels, after renaming.")] = "",
    trim: Annotated[
        bool, typer.Option("--trim", help="Take outer punctuation out of entities.")
    ] = False,
    held_out: Annotated[
        Path | None, typer.Option(help="Write a part of the texts here instead.")
    ] = None,
    fold_count: Annotated[
        int, typer.Option("--one-in", min=2, help="Hold out one text in this many.")
    ] = 10,
) -> None:
    """Convert a labelled corpus to spaCy's DocBin, and report what could not be kept."""
    from ..io.corpora.conversion import format_counts, format_example, trim_entities, write_records
    from ..io.corpora.folds import split_train_dev
    from ..io.corpora.formats import read_records
    from ..io.corpora.labels import filter_labels, parse_label_map, rename_labels
    from ..io.corpora.record import ConversionLog, print_log
    from ..io.output import stage_output_file

    outputs, log = [output, held_out] if held_out else [output], ConversionLog(corpus)
    with ExitStack() as stack:
        temporary_paths = [
            stack.enter_context(
                stage_output_file(path, kind=".spacy", inputs=[corpus], other_outputs=outputs[:i])
            )
            for i, path in enumerate(outputs)
        ]
        records = read_records(
            log,
            file_format=file_format,
            encoding=encoding,
            text_column=text_column,
            label_column=label_column,
            tag_names=tag_names,
        )
        rename_labels(records, parse_label_map(labels))
        filter_labels(records, split_list(keep), log)
        if trim:
            trim_entities(records)
        texts = [record.text for record in records]
        parts = split_train_dev(records, texts, fold_count) if held_out else (records,)
        for part, temporary_path in zip(parts, temporary_paths, strict=True):
            write_records(part, temporary_path, log)
    print_log(log)
    for path, part in zip(outputs, parts, strict=True):
        print(f"{path}: {format_counts(part)}")
    print(f"Example: {format_example(records)}")
