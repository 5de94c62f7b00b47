"""A fine-tuned Hugging Face encoder as a recognizer: a teacher, and a peer to compare with."""

from spacy.language import Language
from spacy.pipeline import TrainablePipe

from ..errors import import_attribute
from ..inference.decoder import Decoder
from ..inference.predictor import Predictor
from .base import RecognizerMixin

FACTORY = "spacy_turkish_ner_transformer"
ENCODER_CLASS = "spacy_turkish_ner.models.pytorch.transformer:TransformerEncoder"


class TransformerRecognizer(RecognizerMixin, TrainablePipe):  # type: ignore[misc]
    """Tags each word by its first piece, under the BILUO constraints.

    name (str): The component's name in the pipeline.
    directory (str): The output of the command `teacher`.
    threshold (float): The minimum confidence of an entity.
    """

    def __init__(self, name: str, directory: str, threshold: float = 0.0) -> None:
        super().__init__(name, threshold=threshold)
        encoder = import_attribute(ENCODER_CLASS, "transformers")(directory)
        self._predictor = Predictor(encoder.compute_emissions, Decoder(encoder.scheme))

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._predictor.decoder.scheme.labels)

    def get_predictor(self) -> Predictor:
        return self._predictor


@Language.factory(FACTORY, default_config={"threshold": 0.0})
def make_transformer_recognizer(
    nlp: Language, name: str, directory: str, threshold: float
) -> TransformerRecognizer:
    """Create a `TransformerRecognizer`, which documents the settings."""
    return TransformerRecognizer(name, directory, threshold)
