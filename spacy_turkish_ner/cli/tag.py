"""`tag`: finds entities in texts and in files of posts, counts names, or writes a redacted copy."""

from pathlib import Path
from typing import Annotated

import typer

from ..io.files import UTF8
from ..io.tables.table import InputFormat
from .options import Encoding, GpuId, activate_gpu, split_list


def tag_texts(
    texts: Annotated[
        list[str] | None, typer.Argument(help="Without these or --input: lines of standard input.")
    ] = None,
    input_path: Annotated[
        Path | None,
        typer.Option("--input", "-i", help="Text, CSV, TSV, JSON, xlsx, Parquet or docx."),
    ] = None,
    output_path: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help=".jsonl, .csv, .tsv, .xlsx, .parquet, .spacy or .html; "
            "with --redact also .txt or .docx.",
        ),
    ] = None,
    input_format: Annotated[
        InputFormat | None,
        typer.Option("--format", case_sensitive=False, help="By default, from the file extension."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", help="A column that holds text; dots reach nested keys. Repeats."),
    ] = None,
    sheet_name: Annotated[
        str | None, typer.Option("--sheet", help="The sheet of an xlsx workbook.")
    ] = None,
    encoding: Encoding = UTF8,
    model: Annotated[str, typer.Option(help="A pipeline's name or directory.")] = "bundled",
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="Drop entities of lower confidence.")
    ] = None,
    mentions: Annotated[
        bool, typer.Option("--mentions", help="Also read names inside @mentions.")
    ] = False,
    redacted_labels: Annotated[
        list[str] | None,
        typer.Option(
            "--redact",
            help="Labels to remove, `personal` (people and identifiers) or `all`. Repeats.",
        ),
    ] = None,
    numbered: Annotated[
        bool, typer.Option("--numbered", help="Write [PERSON_1], [PERSON_2] and so on.")
    ] = False,
    per_line: Annotated[
        bool, typer.Option("--per-line", help="Redact a text file as one post a line.")
    ] = False,
    keep_images: Annotated[
        bool, typer.Option("--keep-images", help="Copy the images of a .docx file, unredacted.")
    ] = False,
    summary: Annotated[
        bool, typer.Option("--summary", help="Print the most frequent names.")
    ] = False,
    summary_labels: Annotated[
        list[str] | None,
        typer.Option("--summary-label", help="Limit the summary to these labels. Repeats."),
    ] = None,
    top_count: Annotated[
        int, typer.Option("--top", min=1, help="Names of each label in the summary.")
    ] = 10,
    names_path: Annotated[
        Path | None,
        typer.Option("--names", help="Write a row for each name: .csv, .tsv, .xlsx or .html."),
    ] = None,
    aliases_path: Annotated[
        Path | None,
        typer.Option("--aliases", help="Your names: a table of name, label and aliases."),
    ] = None,
    process_count: Annotated[
        int, typer.Option("--processes", min=1, help="Tag in this many processes.")
    ] = 1,
    gpu_id: GpuId = -1,
) -> None:
    """Find entities. Without --output, print JSON Lines."""
    from ..processing.options import TagOptions
    from ..processing.tag_run import TagRun

    options = TagOptions(
        texts=texts or (),
        input_path=input_path,
        input_format=input_format,
        columns=columns or (),
        sheet_name=sheet_name,
        encoding=encoding,
        output_path=output_path,
        model=model,
        threshold=threshold,
        mentions=mentions,
        redacted_labels=redacted_labels or (),
        numbered=numbered,
        per_line=per_line,
        keep_images=keep_images,
        summary=summary,
        summary_labels=split_list(",".join(summary_labels or ())),
        top_count=top_count,
        names_path=names_path,
        aliases_path=aliases_path,
        process_count=process_count,
        gpu_id=gpu_id,
    )
    activate_gpu(gpu_id)
    TagRun(options).execute()
