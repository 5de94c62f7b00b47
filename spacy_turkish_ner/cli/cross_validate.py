"""`cross-validate`: k-fold training and scoring."""

from pathlib import Path
from typing import Annotated

import srsly
import typer

from ..errors import import_optional_module
from .options import GpuId, activate_gpu


def cross_validate(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A config that reads paths.train and paths.dev.")],
    corpus: Annotated[
        Path, typer.Argument(dir_okay=False, help="The .spacy file to split into folds.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The directory for each fold's scores.")
    ],
    fold_count: Annotated[int, typer.Option("--folds", help="The number of folds.")] = 10,
    max_folds: Annotated[int | None, typer.Option(min=1, help="Run only the first folds.")] = None,
    warm_steps: Annotated[
        int, typer.Option(min=0, help="Steps on the other corpora, shared by all folds.")
    ] = 0,
    gpu_id: GpuId = -1,
) -> None:
    """Cross-validate a config. It resumes, and takes overrides as `spacy train` does."""
    import_optional_module("torchcrf", "train")
    from spacy.cli._util import parse_config_overrides, show_validation_error
    from spacy.util import load_config

    from ..training import cross_validation

    activate_gpu(gpu_id)
    with show_validation_error(config):
        summary = cross_validation.cross_validate(
            load_config(config, overrides=parse_config_overrides(context.args)),
            corpus,
            output,
            fold_count=fold_count,
            max_folds=max_folds,
            warm_steps=warm_steps,
        )
    print(srsly.json_dumps(summary, indent=2))
