"""`evaluate`, `score` and `calibrate`: predictions against gold labels."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from .options import (
    UTF8,
    CorpusFormat,
    Encoding,
    GpuId,
    Json,
    LabelColumn,
    LabelMap,
    TagNames,
    TextColumn,
    activate_gpu,
    split_list,
)

Model = Annotated[str, typer.Argument(help="`bundled`, or a pipeline's name or directory.")]
Corpus = Annotated[
    Path, typer.Argument(help="A labelled corpus in any format that `convert` reads.")
]


def evaluate_model(
    model: Model,
    corpus: Corpus,
    report: Annotated[
        Path | None, typer.Option(help="Write an HTML page of scores and errors.")
    ] = None,
    as_json: Json = False,
    strip: Annotated[
        bool, typer.Option("--strip", help="Remove case, diacritics and apostrophes first.")
    ] = False,
    keep: Annotated[str, typer.Option(help="Score only these labels.")] = "",
    labels: LabelMap = "",
    file_format: CorpusFormat = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    tag_names: TagNames = "",
    encoding: Encoding = UTF8,
    gpu_id: GpuId = -1,
) -> None:
    """Tag a labelled corpus from its raw text, and score the result."""
    from ..evaluation.prediction import predict_records, strip_orthography
    from ..evaluation.summary import format_scores, summarize_scores
    from ..io.corpora.formats import read_records
    from ..io.corpora.labels import parse_label_map, rename_labels
    from ..io.corpora.record import ConversionLog, print_log
    from ..io.output import stage_output_file
    from ..pipeline.loading import load_pipeline

    activate_gpu(gpu_id)
    log = ConversionLog(corpus)
    with (
        stage_output_file(report, kind=".html", inputs=[corpus]) if report else nullcontext()
    ) as report_path:
        records = read_records(
            log,
            file_format=file_format,
            encoding=encoding,
            text_column=text_column,
            label_column=label_column,
            tag_names=tag_names,
        )
        rename_labels(records, parse_label_map(labels))
        if strip:
            records = list(map(strip_orthography, records))
        examples = predict_records(load_pipeline(model), records, log, split_list(keep))
        scores = summarize_scores(examples)
        if report_path:
            from ..evaluation.report import render_report

            title = f"{Path(model).name} on {corpus.name}"
            report_path.write_text(render_report(title, examples, scores), "utf-8")
    print_log(log)
    print(json.dumps(scores, indent=2) if as_json else format_scores(scores))


def score_prediction_file(
    gold: Corpus, predicted: Corpus, as_json: Json = False, encoding: Encoding = UTF8
) -> None:
    """Score a file of predictions: CoNLL entity F1 and WNUT surface-form F1."""
    from ..evaluation.alignment import align_records
    from ..evaluation.scorer import score_entities
    from ..evaluation.summary import format_scores
    from ..io.corpora.formats import read_records
    from ..io.corpora.record import ConversionLog, print_log

    logs = ConversionLog(gold), ConversionLog(predicted)
    reference_records = read_records(logs[0], encoding=encoding)
    predicted_records = read_records(logs[1], encoding=encoding, is_prediction=True)
    scores = score_entities(align_records(reference_records, predicted_records, *logs))
    for log in logs:
        print_log(log)
    print(json.dumps(scores, indent=2) if as_json else format_scores(scores))


def calibrate_model(
    model: Model,
    dev: Corpus,
    output: Annotated[Path, typer.Option("--output", "-o", help="The directory to write.")],
    encoding: Encoding = UTF8,
) -> None:
    """Fit a pipeline's confidences to a dev set, and save it."""
    from ..io.corpora.formats import read_records
    from ..io.corpora.record import ConversionLog, print_log
    from ..io.output import stage_output_directory
    from ..pipeline.loading import load_pipeline
    from ..pipeline.lookup import find_recognizer
    from ..training.calibration import calibrate_pipeline

    with stage_output_directory(output, command="calibrate", inputs=[model, dev]) as directory:
        nlp, log = load_pipeline(model), ConversionLog(dev)
        calibrate_pipeline(nlp, read_records(log, encoding=encoding), log)
        nlp.to_disk(directory)
    print_log(log)
    print("Slope {:.3f}, offset {:.3f}".format(*find_recognizer(nlp).calibration))
