"""spaCy's training loop, run in memory, for work that trains many small models."""

from typing import Any

import torch
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.initialize import init_nlp
from spacy.training.loop import (
    create_evaluation_callback,
    create_train_batches,
    train_while_improving,
)
from spacy.util import registry, resolve_dot_names
from thinc.api import Config
from tqdm import tqdm

from ..pipeline.lookup import find_recognizer
from ..pipeline.recognizer import CRFEntityRecognizer
from .seeding import use_random_seed

Weights = dict[str, torch.Tensor]

_LOOP_SETTINGS = (
    "dropout",
    "accumulate_gradient",
    "patience",
    "max_steps",
    "eval_frequency",
    "annotating_components",
    "before_update",
)


def copy_weights(recognizer: CRFEntityRecognizer) -> Weights:
    """Take a checkpoint in memory.

    recognizer (CRFEntityRecognizer): An initialized component.
    RETURNS (Weights): Copies of its tensors by name.
    """
    return {
        name: tensor.clone() for name, tensor in recognizer.model.get_tagger().state_dict().items()
    }


def restore_weights(recognizer: CRFEntityRecognizer, weights: Weights) -> None:
    """Return to a checkpoint.

    recognizer (CRFEntityRecognizer): The component to change.
    weights (Weights): The result of `copy_weights`.
    """
    recognizer.model.get_tagger().load_state_dict(weights)
    recognizer.invalidate_predictor()


def initialize_pipeline(config: Config) -> Language:
    """Build and initialize a pipeline as `spacy train` does, without its global seeding.

    config (Config): A training config.
    RETURNS (Language): The pipeline.
    """
    with use_random_seed(config.interpolate()["training"]["seed"]):
        return init_nlp(config)


def train_pipeline(nlp: Language, config: Config, *, keep_best: bool = True) -> dict[str, Any]:
    """Train an initialized pipeline.

    nlp (Language): The pipeline. Its own config supplies the settings that `config` lacks.
    config (Config): An interpolated config with [training] and [corpora] sections.
    keep_best (bool): Whether to end with the weights of the best dev score, or with the last.
    RETURNS (dict[str, Any]): spaCy's description of the best checkpoint.
    """
    config = nlp.config.interpolate().merge(config)
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)  # type: ignore[arg-type]
    train_corpus, dev_corpus = resolve_dot_names(
        config, [settings["train_corpus"], settings["dev_corpus"]]
    )
    steps = train_while_improving(
        nlp,
        settings["optimizer"],
        create_train_batches(nlp, train_corpus, settings["batcher"], settings["max_epochs"]),
        create_evaluation_callback(nlp, dev_corpus, settings["score_weights"]),
        exclude=settings["frozen_components"],
        **{name: settings[name] for name in _LOOP_SETTINGS},
    )
    recognizer = find_recognizer(nlp)
    with use_random_seed(settings["seed"]):
        for _, checkpoint, is_best in tqdm(
            steps, "Training", settings["max_steps"], leave=False, disable=None
        ):
            if is_best:
                best_checkpoint, best_weights = checkpoint, copy_weights(recognizer)
    if keep_best:
        restore_weights(recognizer, best_weights)
    return best_checkpoint
