"""What the BiLSTM-CRF and the transformer teacher share as pipeline components."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, IDX, LENGTH
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations import IOB_BEGIN, IOB_INSIDE, IOB_OUTSIDE
from ..entity import ScoredEntities
from ..errors import InputError
from ..inference.predictor import Predictor
from ..models.docs import extract_tokens
from .extensions import register_extensions, store_confidences
from .splitting import split_tokens_in_place

_MAX_BATCH_SIZE = 128


class RecognizerMixin:
    """Implements `predict`, `set_annotations` and `score` for a subclass of `TrainablePipe`.

    name (str): The component's name in the pipeline.
    threshold (float): The minimum confidence of an entity.
    spans_key (str | None): The span group to write in place of `doc.ents`.
    scorer (Callable | None): The scoring function.
    """

    def __init__(
        self,
        name: str,
        *,
        threshold: float = 0.0,
        spans_key: str | None = None,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise InputError(f"Expected `threshold` to be between 0 and 1, got {threshold}.")
        register_extensions()
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.threshold = threshold
        self.spans_key = spans_key
        self.scorer = scorer

    @property
    def labels(self) -> tuple[str, ...]:
        """The entity types that it finds."""
        raise NotImplementedError

    def get_predictor(self) -> Predictor:
        """RETURNS (Predictor): The network and decoder with their current weights."""
        raise NotImplementedError

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate a stream of documents.

        stream (Iterable[Doc]): The documents.
        batch_size (int): The most documents in a batch. Larger batches than 128 are not faster,
            since their documents outlive the processor's cache and the youngest GC generations.
        YIELDS (Doc): The annotated documents, in order.
        """
        return super().pipe(stream, batch_size=min(batch_size, _MAX_BATCH_SIZE))  # type: ignore[misc]

    def predict(self, docs: Iterable[Doc]) -> list[ScoredEntities]:
        """Find entities outside those that the documents already have.

        docs (Iterable[Doc]): The documents, which are not modified.
        RETURNS (list[ScoredEntities]): The entities of each, with code-point offsets.
        """
        docs = list(docs)
        blocked = [] if self.spans_key is not None else list(map(_find_preset_ranges, docs))
        texts = list(map(extract_tokens, docs))
        return self.get_predictor().find_entities(texts, self.threshold, blocked)

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[ScoredEntities]) -> None:
        """Write entities. A token that an entity covers only in part, as in `İzmir!`, is split.

        docs (Iterable[Doc]): The documents to modify.
        predictions (Sequence[ScoredEntities]): The result of `predict`.
        """
        for doc, entities in zip(docs, predictions, strict=True):
            spans = _create_spans(doc, entities) if entities else []
            if self.spans_key is not None:
                group = doc.spans.setdefault(self.spans_key, [])
                existing = set(group)
                group.extend([span for span in spans if span not in existing])
            elif doc.has_annotation("ENT_IOB"):
                iobs: Any = doc.to_array(ENT_IOB)
                iobs[iobs == 0] = IOB_OUTSIDE
                doc.from_array([ENT_IOB], iobs)
                doc.set_ents(spans, default="unmodified")
            else:
                doc.set_ents(spans)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score the predictions of some examples.

        examples (Iterable[Example]): The examples.
        RETURNS (dict[str, Any]): The scorer's result.
        """
        settings = {**kwargs, "spans_key": self.spans_key}
        return self.scorer(examples, **settings) if self.scorer else {}


def _find_preset_ranges(doc: Doc) -> list[tuple[int, int]]:
    if not doc.has_annotation("ENT_IOB"):
        return []
    tokens = doc.to_array([ENT_IOB, IDX, LENGTH]).tolist()
    return [(start, start + size) for iob, start, size in tokens if iob in (IOB_INSIDE, IOB_BEGIN)]


def _create_spans(doc: Doc, entities: ScoredEntities) -> list[Span]:
    spans: list[Any] = list(starmap(doc.char_span, entities))
    if not all(spans):
        _split_at_offsets(doc, {offset for entity in entities for offset in entity[:2]})
        spans = list(starmap(doc.char_span, entities))
    store_confidences(doc, entities)
    return spans


def _split_at_offsets(doc: Doc, offsets: set[int]) -> None:
    starts, lengths = doc.to_array([IDX, LENGTH]).astype(np.int64).T
    cuts = defaultdict(list)
    for offset in sorted(offsets):
        index = int(starts.searchsorted(offset, side="right")) - 1
        if 0 < offset - starts[index] < lengths[index]:
            cuts[index].append(offset - starts[index])
    splits = {
        index: [doc[index].text[start:end] for start, end in pairwise([0, *positions, None])]
        for index, positions in cuts.items()
    }
    split_tokens_in_place(doc, splits)
