"""Fine-tunes the bundled model on a user's labels, and scores it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import torch
from spacy.language import Language

from ...annotations import DEFAULT_HEAD
from ...errors import InputError
from ...evaluation.example import EvaluationExample
from ...evaluation.intervals import FScoreInterval, estimate_f_score
from ...evaluation.prediction import predict_records
from ...evaluation.summary import collect_confidences
from ...inference.calibration import IDENTITY, fit_calibration
from ...io.corpora.folds import split_train_dev
from ...io.corpora.record import ConversionLog, Record
from ...pipeline.lookup import find_recognizer
from ...pipeline.storage import SPACY_VERSIONS
from ...pipeline.tokenizer import create_social_pipeline
from .corpus import create_sequences, estimate_novelty, find_unlabelled_types
from .trainer import train_tagger

COMPONENT_NAME = "custom_ner"
DEV_FOLD_COUNT = 7
# The network memorizes its few examples, and scores new words of the same class too low. A new
# label's tags get this bonus, times the estimated share of such words.
_NOVELTY_BONUS = 2.0


class FinetuningResult(NamedTuple):
    """A fine-tuned pipeline and its dev scores.

    nlp (Language): The pipeline, with one recognizer.
    dev_count (int): The number of dev texts.
    dev_score (FScoreInterval): F1 over the labels that the data has.
    label_scores (dict[str, FScoreInterval]): F1 for each of those labels.
    unlabelled_types (set[str]): The bundled types that were filled in from the bundled model.
    """

    nlp: Language
    dev_count: int
    dev_score: FScoreInterval
    label_scores: dict[str, FScoreInterval]
    unlabelled_types: set[str]


def finetune_pipeline(
    train: Sequence[Record], dev: Sequence[Record] | None, log: ConversionLog, *, replace: bool
) -> FinetuningResult:
    """Train a copy of the bundled model.

    train (Sequence[Record]): The training texts.
    dev (Sequence[Record] | None): The texts to score and calibrate on. With None, one fold of
        `train` is held out for that, and the model is then trained again on all of `train`.
    log (ConversionLog): Receives the entities of `train` that are left out.
    replace (bool): Whether to keep only the labels of `train`, and not the bundled types.
    RETURNS (FinetuningResult): The pipeline and its scores.
    """
    bundled_nlp = _create_pipeline()
    examples = predict_records(bundled_nlp, train, log)
    labels = {entity.label for example in examples for entity in example.reference}
    if not labels:
        raise InputError(f"Expected entities in {log.path}, got none in its {len(train)} texts.")
    bundled_labels = () if replace else find_recognizer(bundled_nlp).labels
    unlabelled_types = find_unlabelled_types(examples, bundled_labels)

    def train_copy(examples: Sequence[EvaluationExample]) -> Language:
        return _train_copy(bundled_nlp, examples, labels, unlabelled_types, replace)

    train_examples, dev_records = examples, dev
    if dev_records is None:
        indices = split_train_dev(range(len(train)), [x.text for x in train], DEV_FOLD_COUNT)
        train_examples = [examples[index] for index in indices[0]]
        dev_records = [train[index] for index in indices[1]]
    nlp = train_copy(train_examples)
    find_recognizer(nlp).calibration = IDENTITY
    dev_examples = [
        example.filter_entities(lambda entity: entity.label not in unlabelled_types)
        for example in predict_records(nlp, dev_records, ConversionLog(log.path))
    ]
    dev_score = estimate_f_score(dev_examples, labels)
    if dev is None:
        nlp = train_copy(examples)
    find_recognizer(nlp).calibration = (
        fit_calibration(*collect_confidences(dev_examples))
        if dev_score.is_informative
        else find_recognizer(bundled_nlp).calibration
    )
    nlp.meta.update(name=COMPONENT_NAME, version="0.1.0", spacy_version=SPACY_VERSIONS)
    label_scores = {label: estimate_f_score(dev_examples, [label]) for label in sorted(labels)}
    return FinetuningResult(nlp, len(dev_records), dev_score, label_scores, unlabelled_types)


def _create_pipeline() -> Language:
    nlp = create_social_pipeline()
    nlp.add_pipe("turkish_ner", name=COMPONENT_NAME)
    return nlp


def _train_copy(
    bundled_nlp: Language,
    examples: Sequence[EvaluationExample],
    labels: Collection[str],
    unlabelled_types: Collection[str],
    replace: bool,
) -> Language:
    nlp = _create_pipeline()
    recognizer = find_recognizer(nlp)
    bundled_labels = recognizer.labels
    tagger = recognizer.model.get_tagger()
    tagger.replace_heads({DEFAULT_HEAD: sorted({*labels, *(() if replace else bundled_labels)})})
    head = tagger.heads[DEFAULT_HEAD]
    sequences = list(create_sequences(bundled_nlp, examples, head.scheme, unlabelled_types))
    teacher = None if replace else find_recognizer(bundled_nlp).model.get_tagger()
    train_tagger(tagger, sequences, teacher)
    with torch.no_grad():
        for label in set(labels) - set(bundled_labels):
            tag_mask = head.scheme.label_indices == head.scheme.labels.index(label)
            head.output.bias[tag_mask] += _NOVELTY_BONUS * estimate_novelty(examples, label)
    recognizer.invalidate_predictor()
    return nlp
