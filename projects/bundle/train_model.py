"""Trains a BiLSTM-CRF on the labelled corpora and, for the student, on a teacher's labels.

`spacy train` creates two `Doc`s for each text in the training process, which would leave
a GPU idle. This loop has the same modules, loss and noise, on plain token lists.
"""

import json
import time
from itertools import islice
from pathlib import Path
from typing import Any

import torch
import typer
from batch_stream import BatchStream, Source
from spacy.cli._util import parse_config_overrides
from spacy.language import Language
from spacy.util import load_config, load_model_from_config, registry

from spacy_turkish_ner.annotations import DEFAULT_HEAD
from spacy_turkish_ner.evaluation.prediction import predict_records
from spacy_turkish_ner.evaluation.summary import summarize_scores
from spacy_turkish_ner.io.corpora.formats import read_records
from spacy_turkish_ner.io.corpora.record import ConversionLog, Record
from spacy_turkish_ner.io.output import stage_output_directory
from spacy_turkish_ner.pipeline.lookup import find_recognizer
from spacy_turkish_ner.training.calibration import calibrate_pipeline
from spacy_turkish_ner.training.transformer import read_labelled_tokens

CONFIG = Path(__file__).parent.parent.parent / "configs" / "student.cfg"
TABLE_KEY = "components.ner.model.encoder.inner.parts.table"
# The relative number of passes over each corpus.
CORPUS_PASSES = {
    "social/train": 4,
    "social/train-uncertain": 4,
    "social/train-novel": 3,
    "documents/train": 6,
    "written/train": 12,
}
SILVER_PASSES = {"tweets": 2.5, "wiki": 2, "dialogue": 1.5, "legal": 1.5, "other": 0.4}
NEWS_HEAD, NEWS_PASSES = "news", 3
DEV_CORPORA = ("social/dev", "documents/dev", "written/dev")
WARMUP_RATIO = 0.02
EVALUATION_COUNT = 5


def read_source(path: Path, passes: float, head: str = DEFAULT_HEAD) -> tuple[Source, set[str]]:
    texts = read_labelled_tokens([path])
    labels = {entity.label for text in texts for entity in text.entities if entity.label}
    return Source([json.dumps(vars(text)).encode() for text in texts], passes, head), labels


def print_scores(prefix: str, nlp: Language, dev_sets: dict[str, list[Record]]) -> None:
    find_recognizer(nlp).invalidate_predictor()
    examples = {
        name: predict_records(nlp, records, ConversionLog(Path(name)))
        for name, records in dev_sets.items()
    }
    examples["all"] = [example for group in examples.values() for example in group]
    scores = {name: summarize_scores(group)["ents_f"] for name, group in examples.items()}
    print(prefix, *(f"{name} {100 * score:.2f}" for name, score in scores.items()), flush=True)


def skip_collation(item: Any) -> Any:
    return item


def train_model(
    context: typer.Context,
    data_directory: Path,
    work_directory: Path,
    output_directory: Path,
    silver: Path | None = None,
    steps: int = 24_000,
    batch_words: int = 4000,
    learn_rate: float = 0.004,
    table_learn_rate: float = 0.01,
    corpus_weight: float = 1.0,
    workers: int = 0,
    gpu_id: int = -1,
) -> None:
    """Further options override configs/student.cfg, as they do for `spacy train`."""
    torch.manual_seed(0)
    overrides = {
        "paths.table": str(work_directory / "vectors/table"),
        f"{TABLE_KEY}.trainable": True,
        "corpora.train.augmenter.given_names": str(data_directory / "names/given_names.txt"),
        "corpora.train.augmenter.surnames": str(data_directory / "names/surnames.txt"),
        **parse_config_overrides(context.args),
    }
    config = load_config(CONFIG, overrides, interpolate=True)
    nlp = load_model_from_config(config, auto_fill=True)
    augmenter = registry.resolve({"a": config["corpora"]["train"]["augmenter"]})["a"]
    corpora = [
        read_source(data_directory / f"{name}.jsonl", passes * corpus_weight)
        for name, passes in CORPUS_PASSES.items()
    ]
    corpora.append(read_source(work_directory / "corpus/nakba-train.spacy", NEWS_PASSES, NEWS_HEAD))
    model = find_recognizer(nlp).model
    for source, labels in corpora:
        model.add_labels({source.head: labels})
    sources = [source for source, _ in corpora] + [
        Source.from_file(path, SILVER_PASSES.get(path.stem, 1))
        for path in sorted(silver.glob("*.jsonl") if silver else [])
    ]
    dev_sets = {
        name: read_records(ConversionLog(data_directory / f"{name}.jsonl")) for name in DEV_CORPORA
    }

    tagger = model.get_tagger()
    stream = BatchStream(sources, tagger, augmenter, batch_words)
    # Each worker fills its buffer while the others' batches are used.
    prefetch = {"prefetch_factor": 24} if workers else {}
    batches = iter(
        torch.utils.data.DataLoader(
            stream, batch_size=None, collate_fn=skip_collation, num_workers=workers, **prefetch
        )
    )
    tagger.to(f"cuda:{gpu_id}" if gpu_id >= 0 else "cpu")
    table = tagger.encoder.inner.encoders["table"]
    table.has_sparse_gradient = True
    network = [one for one in tagger.parameters() if one not in set(table.parameters())]
    optimizers = [torch.optim.Adam(network, learn_rate, fused=True)]
    if table.trainable:
        # The larger epsilon keeps a rare row from moving far for an example that is already right.
        optimizers.append(torch.optim.SparseAdam(table.parameters(), table_learn_rate, eps=1e-7))
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (WARMUP_RATIO * steps), 1) * (1 - step / steps)
        )
        for optimizer in optimizers
    ]
    with stage_output_directory(output_directory, command="train_model", inputs=[]) as staged:
        start_time = time.perf_counter()
        for step, (head, features, tags) in enumerate(islice(batches, steps), start=1):
            emissions = tagger(features, config["training"]["dropout"])
            loss = tagger.heads[head].compute_loss(
                emissions[:, tagger.get_columns(head)], tags, features.lengths
            )
            (loss / batch_words).backward()
            torch.nn.utils.clip_grad_norm_(network, 1.0)
            for optimizer, schedule in zip(optimizers, schedules, strict=True):
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
            if step % max(steps // EVALUATION_COUNT, 1) == 0:
                elapsed = time.perf_counter() - start_time
                print_scores(f"step {step}, {elapsed:.0f} s:", nlp, dev_sets)

        # Users who train it further get a fixed table, which is far faster on a CPU.
        weights = model.get_weights()
        weights.config["encoder"]["inner"]["parts"]["table"]["trainable"] = False
        model.set_weights(weights)
        find_recognizer(nlp).invalidate_predictor()
        dev_records = [record for records in dev_sets.values() for record in records]
        calibrate_pipeline(nlp, dev_records, ConversionLog(data_directory))
        nlp.to_disk(staged)


if __name__ == "__main__":
    app = typer.Typer()
    app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
        train_model
    )
    app()
