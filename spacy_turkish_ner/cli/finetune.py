"""`finetune`: trains on a user's own labels."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import import_optional_module
from ..io.output import stage_output_directory
from .options import (
    UTF8,
    CorpusFormat,
    Encoding,
    GpuId,
    LabelColumn,
    LabelMap,
    TagNames,
    TextColumn,
    activate_gpu,
)

if TYPE_CHECKING:
    from ..training.finetuning.pipeline import FinetuningResult


def finetune_model(
    train: Annotated[
        Path, typer.Argument(help="Labelled texts in any format that `convert` reads.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The directory for the pipeline.")],
    dev: Annotated[
        Path | None, typer.Option(help="Texts to score on. By default a seventh of TRAIN.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Keep only your labels, not the bundled types.")
    ] = False,
    labels: LabelMap = "",
    file_format: CorpusFormat = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    tag_names: TagNames = "",
    encoding: Encoding = UTF8,
    gpu_id: GpuId = -1,
) -> None:
    """Train on your labels, starting from the bundled model, and save a pipeline."""
    import_optional_module("torchcrf", "train")
    from ..io.corpora.formats import read_records
    from ..io.corpora.labels import parse_label_map, rename_labels
    from ..io.corpora.record import ConversionLog, print_log
    from ..training.finetuning.pipeline import finetune_pipeline

    activate_gpu(gpu_id)
    logs = [ConversionLog(path) for path in (train, dev) if path]
    corpora = [
        read_records(
            log,
            file_format=file_format,
            encoding=encoding,
            text_column=text_column,
            label_column=label_column,
            tag_names=tag_names,
        )
        for log in logs
    ]
    for records in corpora:
        rename_labels(records, parse_label_map(labels))
    with stage_output_directory(output, command="finetune", inputs=[train, dev]) as directory:
        result = finetune_pipeline(
            corpora[0], corpora[1] if dev else None, logs[0], replace=replace
        )
        result.nlp.to_disk(directory)
    for log in logs:
        print_log(log)
    _print_result(result)
    print(f"Saved {output}. Open it with spacy.load.")


def _print_result(result: "FinetuningResult") -> None:
    if result.unlabelled_types:
        print(f"Filled in from the bundled model: {', '.join(sorted(result.unlabelled_types))}")
    print(f"F1 on {result.dev_count} dev texts: {result.dev_score}")
    for label, score in result.label_scores.items():
        print(f"  {label}: {score}")
    if not result.dev_score.is_informative:
        print("These are too few texts to tell how good the model is. Label more, or add --dev.")
