"""The trainable component behind `turkish_ner` and `bilstm_crf_ner`."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate, torch2xp, xp2torch
from thinc.types import Floats2d

from ..annotations import DEFAULT_HEAD, HEAD, LABELS
from ..archive import Archive
from ..errors import InputError
from ..inference.calibration import IDENTITY
from ..inference.decoder import Decoder
from ..inference.predictor import Predictor
from ..inference.weights import NetworkWeights
from ..inference.windows import Network
from ..models.docs import extract_sequences
from ..models.model import TaggerModel
from .base import RecognizerMixin
from .gold import get_gold_tags, get_reference_entities
from .storage import ArchiveMixin

# The mean over the thesis's batch of ten sentences. Dividing by each batch's own number of texts
# would make a word count less in a batch of many short ones.
_GRADIENT_SCALE = 0.1


class CRFEntityRecognizer(RecognizerMixin, ArchiveMixin, TrainablePipe):  # type: ignore[misc]
    """Finds entities with a `Tagger.v1` model.

    vocab (Vocab): The shared vocabulary.
    model (TaggerModel): The Thinc model.
    name (str): The component's name in the pipeline.
    head (str): The head that tags, in a model trained on several corpora.
    mention_bonus (float): The score that a name adds to its other mentions in a document.
    settings: `threshold`, `spans_key` and `scorer`, as in `RecognizerMixin`.
    """

    model: TaggerModel

    def __init__(
        self,
        vocab: Vocab,
        model: TaggerModel,
        name: str = "bilstm_crf_ner",
        *,
        head: str = DEFAULT_HEAD,
        mention_bonus: float = 0.0,
        **settings: Any,
    ) -> None:
        super().__init__(name, **settings)
        self.vocab = vocab
        self.model = model
        self.head = head
        self.mention_bonus = mention_bonus
        self.calibration: Sequence[float] = IDENTITY
        self._inference_layers: dict[str, tuple[Network, Decoder]] = {}

    @property
    def labels(self) -> tuple[str, ...]:
        """The entity types of `head`."""
        return tuple(self.model.head_labels.get(self.head, ()))

    @property
    def label_data(self) -> dict[str, list[str]]:
        """The labels of each head, as `initialize` takes them."""
        return self.model.head_labels

    def add_label(self, label: str) -> int:
        """Add an entity type to `head`. No prediction changes until it is trained.

        label (str): The entity type.
        RETURNS (int): 1 if it is new, and otherwise 0.
        """
        if label in self.labels:
            return 0
        self.model.add_labels({self.head: [label]})
        self.invalidate_predictor()
        return 1

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, list[str]] | list[str] | None = None,
        warm_start: str | None = None,
    ) -> None:
        """Add the labels of the examples. Trained weights are kept.

        get_examples (Callable[[], Iterable[Example]]): Returns a sample of the training data.
        nlp (Language | None): Unused.
        labels (dict[str, list[str]] | list[str] | None): Further labels, by head or for `head`.
        warm_start (str | None): The directory of a saved component, whose architecture and
            weights replace the current ones.
        """
        if warm_start is not None:
            declared_config = self.model.config
            self.from_disk(warm_start)
            if self.model.config != declared_config:
                warnings.warn(
                    f"The architecture saved in `warm_start` ({warm_start}) replaces the config's: "
                    f"expected {declared_config}, got {self.model.config}.",
                    stacklevel=2,
                )
        head_labels: defaultdict[str, set[str]] = defaultdict(set)
        declarations = [labels if isinstance(labels, dict) else {self.head: labels or []}]
        for example in get_examples():
            head_labels[self._get_head(example)].update(s.label_ for s in example.reference.ents)
            declarations.append(example.reference.user_data.get(LABELS, {}))
        for declaration in declarations:
            for head, declared_labels in declaration.items():
                head_labels[head].update(declared_labels)
        self.model.add_labels(head_labels)
        self.invalidate_predictor()

    def get_predictor(self) -> Predictor:
        if (layers := self._inference_layers.get(self.head)) is None:
            self._require_head(self.head)
            layers = self.model.create_inference_layers(self.head)
            self._inference_layers = {self.head: layers}
        return Predictor(*layers, self.calibration, self.mention_bonus)

    def invalidate_predictor(self) -> None:
        """Drop the word cache and the decoder. Call it after changing the model directly."""
        self._inference_layers = {}

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. Each example trains the head that its corpus names.

        examples (Iterable[Example]): The batch.
        drop (float): The dropout rate.
        sgd (Optimizer | None): The optimizer. Without one, the gradients accumulate.
        losses (dict[str, float] | None): The losses by component name, to add to.
        RETURNS (dict[str, float]): The updated losses.
        """
        losses = {} if losses is None else losses
        examples = list(examples)
        validate_examples(examples, "CRFEntityRecognizer.update")
        for head in set(map(self._get_head, examples)):
            self._require_head(head)
        set_dropout_rate(self.model, drop)
        scores, backprop = self.model.begin_update([example.predicted for example in examples])
        loss, gradient = self.get_loss(examples, scores)
        backprop(gradient)
        if sgd not in (None, False):
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Floats2d) -> tuple[float, Floats2d]:
        """Compute the CRF's negative log-likelihood. The transitions' gradient is accumulated.

        examples (Iterable[Example]): The batch.
        scores (Floats2d): The model's emissions for the predicted documents.
        RETURNS (tuple[float, Floats2d]): The summed loss, and the gradient of `scores`.
        """
        if not len(scores):
            return 0.0, scores
        tagger, examples = self.model.get_tagger(), list(examples)
        sequences = extract_sequences(example.predicted for example in examples)
        lengths, word_counts = sequences.batch.lengths, np.diff(sequences.text_starts)
        emissions: Any = xp2torch(scores, requires_grad=True)
        example_heads = np.array(list(map(self._get_head, examples)))
        word_heads = example_heads.repeat(word_counts)
        loss = emissions.new_zeros(())
        for name in np.unique(word_heads).tolist():
            head, mask = tagger.heads[name], word_heads == name
            entities = [
                get_reference_entities(example) if example_head == name else ()
                for example, example_head in zip(examples, example_heads, strict=True)
            ]
            loss = loss + head.compute_loss(
                emissions[mask][:, tagger.get_columns(name)],
                get_gold_tags(entities, sequences, head.scheme)[mask],
                lengths[mask[lengths.cumsum() - 1]],
            )
        (loss * _GRADIENT_SCALE).backward()
        return loss.item(), cast(Floats2d, torch2xp(emissions.grad))

    def finish_update(self, sgd: Optimizer) -> None:
        """Apply the accumulated gradients, and reset the calibration.

        sgd (Optimizer): The optimizer.
        """
        self.model.finish_update(sgd)
        self.calibration = IDENTITY
        self.invalidate_predictor()

    def to_archive(self) -> Archive:
        archive = self.model.get_weights().to_archive()
        archive.meta["calibration"] = list(self.calibration)
        return archive

    def load_archive(self, archive: Archive) -> None:
        weights = NetworkWeights.from_archive(archive)
        if weights.arrays:
            self.model.set_weights(weights)
        self.calibration = archive.meta["calibration"]
        self.invalidate_predictor()

    def __reduce__(self) -> tuple[Any, ...]:
        # The cache is left out. TrainablePipe keeps its attributes outside `__dict__`.
        state = {**vars(self), "_inference_layers": {}, "scorer": self.scorer}
        return type(self), (self.vocab, self.model, self.name), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)

    def _get_head(self, example: Example) -> str:
        return example.reference.user_data.get(HEAD) or self.head

    def _require_head(self, head: str) -> None:
        trained_heads = [name for name, labels in self.model.head_labels.items() if labels]
        if not trained_heads:
            raise InputError(
                f"The component '{self.name}' is untrained. Train it with `spacy train`, call "
                "nlp.initialize() with labelled examples, or use the pretrained 'turkish_ner'."
            )
        if head not in trained_heads:
            raise InputError(
                f"Expected `head` of '{self.name}' to be one of {trained_heads}, got {head!r}."
            )
