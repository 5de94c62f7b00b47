"""Finds this package's recognizers in a pipeline."""

from spacy.language import Language

from ..errors import InputError
from .base import RecognizerMixin
from .recognizer import CRFEntityRecognizer


def get_recognizers(nlp: Language) -> list[RecognizerMixin]:
    """List the components that have `labels`, `threshold` and `spans_key`.

    nlp (Language): Any pipeline.
    RETURNS (list[RecognizerMixin]): Its BiLSTM-CRF and transformer recognizers, in order.
    """
    components: list[object] = [component for _, component in nlp.pipeline]
    return [component for component in components if isinstance(component, RecognizerMixin)]


def find_recognizer(nlp: Language) -> CRFEntityRecognizer:
    """Get the component to train or calibrate.

    nlp (Language): Any pipeline.
    RETURNS (CRFEntityRecognizer): Its first `turkish_ner` or `bilstm_crf_ner`.
    """
    for recognizer in get_recognizers(nlp):
        if isinstance(recognizer, CRFEntityRecognizer):
            return recognizer
    raise InputError(
        f"Expected a pipeline with turkish_ner or bilstm_crf_ner, got {nlp.pipe_names}."
    )
