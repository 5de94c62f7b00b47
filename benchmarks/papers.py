"""Trains and scores the rows of docs/papers.md. Finished rows and folds are not run again."""

import time
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from paper_rows import ROWS, TURKISH_VECTORS, Row
from resources import ROOT, Resources, list_corpus_inputs, list_vector_inputs, run_command
from spacy.cli._util import parse_config_overrides
from spacy.util import load_config
from thinc.api import Config
from weasel.util import get_hash

from spacy_turkish_ner.io.output import stage_output_directory, write_file_atomically
from spacy_turkish_ner.training.cross_validation import cross_validate, score_corpus
from spacy_turkish_ner.training.loop import initialize_pipeline, train_pipeline

VECTOR_SCORES = "vectors"
SIMILARITY_FILES = ("words/anlamver.txt", "words/wordsimtr.txt")
SEGMENTATION_FILE = "words/morpho-challenge-2010.txt"


def list_required_inputs(name: str) -> list[str]:
    if name == VECTOR_SCORES:
        inputs = [path for name in TURKISH_VECTORS.values() for path in list_vector_inputs(name)]
        return [*inputs, *SIMILARITY_FILES, SEGMENTATION_FILE]
    inputs = []
    for row in filter(None, (ROWS[name], ROWS[name].warm_start)):
        corpora = [*row.corpora.values(), *(["itu"] if row.fold_count else row.tests[:1])]
        inputs += [path for name in corpora for path in list_corpus_inputs(name)]
        inputs += [path for name in row.vectors.values() for path in list_vector_inputs(name)]
    return inputs


def describe_missing(resources: Resources, inputs: Iterable[str]) -> list[str]:
    return list(filter(None, map(resources.describe_missing, dict.fromkeys(inputs))))


def get_results_directory(resources: Resources) -> Path:
    """Runs with overrides get their own directory, so that they never pass for the table's."""
    overrides = parse_config_overrides([])
    return resources.work_directory / (f"papers-{get_hash(overrides)}" if overrides else "papers")


def load_row_config(row: Row, resources: Resources) -> Config:
    paths = {key: resources.get_corpus(name) for key, name in row.corpora.items()}
    paths |= {key: resources.get_vectors(name) for key, name in row.vectors.items()}
    overrides = row.overrides | {f"paths.{key}": str(path) for key, path in paths.items()}
    # As with `spacy train`, SPACY_CONFIG_OVERRIDES has the last word.
    overrides |= parse_config_overrides([])
    config = load_config(ROOT / "configs" / f"{row.config}.cfg", overrides=overrides)
    if row.warm_start:
        component_directory = train_warm_start(row.warm_start, resources)
        config["initialize"]["components"] = {"ner": {"warm_start": str(component_directory)}}
    return config


def train_warm_start(row: Row, resources: Resources) -> Path:
    """Train a row once, and return the directory of its component."""
    directory = get_results_directory(resources) / row.config
    if not directory.exists():
        config = load_row_config(row, resources)
        nlp = initialize_pipeline(config)
        train_pipeline(nlp, config.interpolate())
        with stage_output_directory(directory, command="papers", inputs=[]) as temporary_path:
            nlp.to_disk(temporary_path)
    return directory / "ner"


def run_row(row: Row, resources: Resources, directory: Path) -> dict[str, Any]:
    config = load_row_config(row, resources)
    if row.fold_count:
        corpus = resources.get_corpus("itu")
        return cross_validate(
            config, corpus, directory, max_folds=row.fold_count, warm_steps=row.warm_steps
        )
    tests = {
        name: resources.get_corpus(name)
        for name in row.tests
        if not describe_missing(resources, list_corpus_inputs(name))
    }
    nlp = initialize_pipeline(config)
    checkpoint = train_pipeline(nlp, config.interpolate())
    scores = {name: score_corpus(nlp, config, path) for name, path in tests.items()}
    return {"dev_f": checkpoint["score"], **scores}


def get_row_result(name: str, resources: Resources) -> dict[str, Any]:
    directory = get_results_directory(resources) / name.replace(" ", "_")
    result_path = directory / "result.json"
    if not result_path.exists():
        start_time = time.perf_counter()
        result = run_row(ROWS[name], resources, directory)
        with write_file_atomically(result_path) as temporary_path:
            srsly.write_json(temporary_path, result | {"seconds": time.perf_counter() - start_time})
    return srsly.read_json(result_path)


def format_result(result: dict[str, Any]) -> str:
    if "folds" in result:
        test, dev = result["ents_f"], result["dev_f"]
        parts = [
            f"dev {100 * dev['mean']:.2f}",
            f"test {100 * test['mean']:.2f} ± {100 * test['sd']:.2f}",
            f"{result['folds']} folds",
        ]
    else:
        parts = [f"dev {100 * result['dev_f']:.2f}"] + [
            f"{name} {100 * scores['ents_f']:.2f} / {100 * scores['surface_f']:.2f}"
            for name, scores in result.items()
            if isinstance(scores, dict)
        ]
    return f"{', '.join(parts)} ({result['seconds']:.0f} s)"


def print_vector_scores(resources: Resources) -> None:
    for name in TURKISH_VECTORS.values():
        options = [f"--similarity={resources.get_file(file)}" for file in SIMILARITY_FILES]
        if name == "morph2vec":
            options.append(f"--segmentation={resources.get_file(SEGMENTATION_FILE)}")
        print(name, run_command("vectors", "score", resources.get_vectors(name), *options))


def run_rows(
    data_directory: Path,
    work_directory: Path,
    patterns: Annotated[
        list[str] | None, typer.Argument(help='Row names, or patterns such as "itu *".')
    ] = None,
) -> None:
    """Run each row whose data is present, and list the others with the source of their data."""
    resources = Resources(data_directory, work_directory)
    all_names = [VECTOR_SCORES, *ROWS]
    patterns = patterns or ["*"]
    names = [name for name in all_names if any(fnmatch(name, pattern) for pattern in patterns)]
    if not names:
        raise typer.BadParameter(f"expected a match in {all_names}, got {patterns}")
    for name in names:
        if missing := describe_missing(resources, list_required_inputs(name)):
            print(f"{name}: skipped, because it needs", *missing, sep="\n    ")
        elif name == VECTOR_SCORES:
            print_vector_scores(resources)
        else:
            print(f"{name}: {format_result(get_row_result(name, resources))}", flush=True)


if __name__ == "__main__":
    typer.run(run_rows)
