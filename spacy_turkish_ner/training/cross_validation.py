"""Resumable cross-validation: one fold tests, the next selects a checkpoint, the rest train."""

import hashlib
import statistics
import tempfile
from itertools import chain
from pathlib import Path
from typing import Any

import safetensors.torch
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import resolve_dot_names
from spacy.vocab import Vocab
from thinc.api import Config

from ..errors import InputError
from ..io.corpora.docs import load_docs, serialize_docs
from ..io.corpora.folds import make_folds
from ..io.output import validate_resumable_directory, write_file_atomically
from ..pipeline.lookup import find_recognizer
from .loop import Weights, copy_weights, initialize_pipeline, restore_weights, train_pipeline

_MIN_FOLD_COUNT = 3
_WARM_START_FILE = "warm-start.safetensors"
_SUMMARY_KEYS = ("ents_p", "ents_r", "ents_f", "surface_f", "dev_f")


def cross_validate(
    config: Config,
    corpus: Path,
    output_directory: Path,
    *,
    fold_count: int = 10,
    max_folds: int | None = None,
    warm_steps: int = 0,
) -> dict[str, Any]:
    """Train and score each fold that `output_directory` has no scores for.

    config (Config): An uninterpolated config that reads `paths.train` and `paths.dev`.
    corpus (Path): The DocBin file to split.
    output_directory (Path): The directory for each fold's scores.
    fold_count (int): The number of folds.
    max_folds (int | None): The number of folds to run. None runs all.
    warm_steps (int): Steps on the config's other corpora, whose result starts every fold.
    RETURNS (dict[str, Any]): The number of folds, and each score's mean and standard deviation.
    """
    if fold_count < _MIN_FOLD_COUNT:
        raise InputError(
            f"Expected --folds to be at least {_MIN_FOLD_COUNT} (train, dev and test), got "
            f"{fold_count}."
        )
    docs = list(load_docs(Vocab(), corpus))
    folds = make_folds(docs, [doc.text for doc in docs], fold_count)
    digest = hashlib.sha256(corpus.read_bytes()).hexdigest()
    _validate_experiment(
        output_directory, f"# {digest} {fold_count} {warm_steps}\n{config.to_str()}"
    )
    score_paths = [output_directory / f"fold-{index}.json" for index in range(fold_count)]
    score_paths = score_paths[:max_folds]
    if pending_indices := [index for index, path in enumerate(score_paths) if not path.exists()]:
        # Initialization reads only the labels of the whole corpus.
        nlp = initialize_pipeline(_set_paths(config, train=corpus, dev=corpus))
        initial_weights = _train_warm_start(
            nlp, config, corpus, output_directory / _WARM_START_FILE, warm_steps
        )
        for index in pending_indices:
            restore_weights(find_recognizer(nlp), initial_weights)
            scores = _run_fold(nlp, config, folds[index:] + folds[:index])
            _write_bytes(score_paths[index], srsly.json_dumps(scores, indent=2).encode())
    return _summarize_folds([srsly.read_json(path) for path in score_paths])


def score_corpus(nlp: Language, config: Config, corpus: Path) -> dict[str, Any]:
    """Evaluate a pipeline on a corpus that is read like the config's dev set.

    nlp (Language): The trained pipeline.
    config (Config): Its uninterpolated training config.
    corpus (Path): A DocBin file.
    RETURNS (dict[str, Any]): The result of `nlp.evaluate`.
    """
    merged_config = nlp.config.interpolate().merge(_set_paths(config, dev=corpus))
    (reader,) = resolve_dot_names(merged_config, [nlp.config["training"]["dev_corpus"]])
    return nlp.evaluate(reader(nlp))


def _set_paths(config: Config, **paths: Path | None) -> Config:
    """The result is interpolated, so its paths cannot be set again."""
    values = {name: path and str(path) for name, path in paths.items()}
    return config.merge({"paths": values}).interpolate()


def _run_fold(nlp: Language, config: Config, folds: list[list[Doc]]) -> dict[str, Any]:
    test_docs, dev_docs, *train_folds = folds
    with tempfile.TemporaryDirectory() as directory:
        train, dev, test = (Path(directory, f"{name}.spacy") for name in ("train", "dev", "test"))
        for path, docs in ((train, chain(*train_folds)), (dev, dev_docs), (test, test_docs)):
            path.write_bytes(serialize_docs(docs, with_meta=False))
        checkpoint = train_pipeline(nlp, _set_paths(config, train=train, dev=dev))
        scores = score_corpus(nlp, config, test)
    return {**scores, "dev_f": checkpoint["score"], "step": checkpoint["step"]}


def _summarize_folds(fold_scores: list[dict[str, Any]]) -> dict[str, Any]:
    summary: dict[str, Any] = {"folds": len(fold_scores)}
    for key in _SUMMARY_KEYS:
        # spaCy gives None for a fold with no entity.
        values = [scores[key] or 0.0 for scores in fold_scores]
        summary[key] = {
            "mean": statistics.mean(values),
            "sd": statistics.stdev(values) if len(values) > 1 else None,
        }
    return summary


def _write_bytes(path: Path, content: bytes) -> None:
    with write_file_atomically(path) as temporary_path:
        temporary_path.write_bytes(content)


def _validate_experiment(output_directory: Path, description: str) -> None:
    """Prevent a resumed run from mixing its folds with those of another experiment."""
    path = output_directory / "experiment.cfg"
    validate_resumable_directory(
        output_directory,
        command="cross-validate",
        marker_file=path.name,
        file_patterns=["fold-*.json", _WARM_START_FILE],
    )
    if not path.exists():
        _write_bytes(path, description.encode())
    elif path.read_text("utf-8") != description:
        raise InputError(
            f"Expected --output to be new or to hold this experiment, got {output_directory}, "
            "which has folds of another config or corpus."
        )


def _train_warm_start(
    nlp: Language, config: Config, corpus: Path, weights_path: Path, steps: int
) -> Weights:
    recognizer = find_recognizer(nlp)
    if not steps:
        return copy_weights(recognizer)
    if not weights_path.exists():
        config = config.merge(
            {"training": {"max_steps": steps, "eval_frequency": steps + 1, "patience": 0}}
        )
        # The loop requires a dev set. With `keep_best=False`, its score selects nothing.
        train_pipeline(nlp, _set_paths(config, train=None, dev=corpus), keep_best=False)
        _write_bytes(weights_path, safetensors.torch.save(copy_weights(recognizer)))
    return safetensors.torch.load_file(weights_path)
