"""Fits a recognizer's confidences to a dev set."""

from collections.abc import Sequence

from spacy.language import Language

from ..evaluation.prediction import predict_records
from ..evaluation.summary import collect_confidences
from ..inference.calibration import IDENTITY, fit_calibration
from ..io.corpora.record import ConversionLog, Record
from ..pipeline.lookup import find_recognizer


def calibrate_pipeline(nlp: Language, dev: Sequence[Record], log: ConversionLog) -> None:
    """Fit the slope and offset of a pipeline's first BiLSTM-CRF.

    nlp (Language): The pipeline to modify.
    dev (Sequence[Record]): Labelled texts that it was not trained on.
    log (ConversionLog): Receives the reference entities that are left out.
    """
    recognizer = find_recognizer(nlp)
    threshold, recognizer.threshold, recognizer.calibration = recognizer.threshold, 0.0, IDENTITY
    recognizer.calibration = fit_calibration(*collect_confidences(predict_records(nlp, dev, log)))
    recognizer.threshold = threshold
