"""From tokenized texts to entities: the steps that every recognizer shares."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import concatenate_ranges
from ..entity import ScoredEntities
from ..errors import InputError
from ..text.normalization import Tokens
from .calibration import IDENTITY, apply_calibration
from .decoder import DecodedSpans, Decoder
from .mentions import add_mention_bonus
from .network import MAX_BATCH_WORDS
from .sequences import Sequences
from .windows import Network, compute_emissions

# For each text, the ranges of code points that no entity may overlap.
BlockedRanges = Sequence[Sequence[tuple[int, int]]]


class NameRanges(NamedTuple):
    """The parts of one text that may be names.

    ranges (ScoredEntities): The runs of words that probably lie in an entity, each with its
        likeliest label and its highest marginal probability. A run is cut where the best path
        starts an entity right after another.
    entities (ScoredEntities): The entities on the best path, of all labels.
    """

    ranges: ScoredEntities
    entities: ScoredEntities


@dataclass
class Predictor:
    """Finds entities with a network and a decoder. Several threads may call it at once.

    network (Network): Computes emissions.
    decoder (Decoder): Decodes them.
    calibration (Sequence[float]): The slope and offset that turn probabilities into confidences.
    mention_bonus (float): The score that a name adds to its other mentions in a text.
    """

    network: Network
    decoder: Decoder
    calibration: Sequence[float] = IDENTITY
    mention_bonus: float = 0.0

    def find_entities(
        self, texts: Sequence[Tokens], threshold: float, blocked: BlockedRanges = ()
    ) -> list[ScoredEntities]:
        """Find the entities on the best paths.

        texts (Sequence[Tokens]): The tokenized texts.
        threshold (float): The minimum confidence.
        blocked (BlockedRanges): Ranges to leave outside entities.
        RETURNS (list[ScoredEntities]): The entities of each text, with code-point offsets.
        """
        entities: list[ScoredEntities] = []
        for sequences, _, spans in self._decode_batches(texts, blocked):
            entities += self._locate_spans(sequences, spans, threshold)
        return entities

    def find_name_ranges(
        self,
        texts: Sequence[Tokens],
        labels: Collection[str],
        min_marginal: float,
        threshold: float,
    ) -> list[NameRanges]:
        """Find the words that may be in an entity, even where the best path leaves them out.

        texts (Sequence[Tokens]): The tokenized texts.
        labels (Collection[str]): The entity types to find.
        min_marginal (float): The minimum probability of a word lying in such an entity.
        threshold (float): The minimum confidence of an entity on the best path.
        RETURNS (list[NameRanges]): The result for each text.
        """
        scheme = self.decoder.scheme
        results: list[NameRanges] = []
        requested = np.array([label in labels for label in scheme.labels])
        tags_by_label = (scheme.label_indices[:, None] == np.arange(len(requested))) & requested
        for sequences, emissions, spans in self._decode_batches(texts, ()):
            lengths = sequences.batch.lengths
            by_label = self.decoder.compute_marginals(emissions, lengths, tags_by_label)
            probabilities = by_label.sum(axis=1)
            starts_run = np.roll(probabilities, 1) < min_marginal
            starts_run[lengths.cumsum() - lengths] = True
            starts_run[np.intersect1d(spans.starts, spans.ends)] = True
            (words,) = (probabilities >= min_marginal).nonzero()
            (firsts,) = starts_run[words].nonzero()
            ranges = sequences.locate_entities(
                zip(
                    words[firsts].tolist(),
                    (np.maximum.reduceat(words, firsts) + 1).tolist(),
                    [scheme.labels[i] for i in np.add.reduceat(by_label[words], firsts).argmax(1)],
                    np.maximum.reduceat(probabilities[words].clip(max=1), firsts).tolist(),
                    strict=True,
                )
            )
            results += map(NameRanges, ranges, self._locate_spans(sequences, spans, threshold))
        return results

    def _locate_spans(
        self, sequences: Sequences, spans: DecodedSpans, threshold: float
    ) -> list[ScoredEntities]:
        labels = self.decoder.scheme.labels
        confidences = apply_calibration(spans.probabilities, self.calibration)
        columns = (array.tolist() for array in (*spans[:3], confidences))
        return sequences.locate_entities(
            (start, end, labels[label_index], confidence)
            for start, end, label_index, confidence in zip(*columns, strict=True)
            if confidence >= threshold
        )

    def _decode_batches(
        self, texts: Sequence[Tokens], blocked: BlockedRanges
    ) -> Iterator[tuple[Sequences, np.ndarray, DecodedSpans]]:
        start = word_count = 0
        for end, text in enumerate(texts):
            word_count += len(text.words)
            if word_count > MAX_BATCH_WORDS and end > start:
                yield self._decode_batch(texts[start:end], blocked[start:end])
                start, word_count = end, len(text.words)
        yield self._decode_batch(texts[start:], blocked[start:])

    def _decode_batch(
        self, texts: Sequence[Tokens], blocked: BlockedRanges
    ) -> tuple[Sequences, np.ndarray, DecodedSpans]:
        sequences, scheme = Sequences(texts), self.decoder.scheme
        lengths = sequences.batch.lengths
        emissions = np.empty((0, scheme.size), np.float32)
        if len(lengths):
            emissions = compute_emissions(self.network, sequences.batch, scheme.size)
        if not np.isfinite(emissions.sum()):
            raise InputError("The model gives NaN. Check its vectors, or train it at a lower rate.")
        for text_index, ranges in enumerate(blocked):
            for start, end in ranges:
                first, stop, _ = sequences.find_words(text_index, start, end)
                emissions[first:stop] = -np.inf
                emissions[first:stop, scheme.outside] = 0
        spans = self.decoder.find_spans(emissions, lengths)
        if self.mention_bonus and (
            changed := add_mention_bonus(emissions, sequences, spans, scheme, self.mention_bonus)
        ):
            spans = self._decode_again(emissions, lengths, spans, changed)
        return sequences, emissions, spans

    def _decode_again(
        self, emissions: np.ndarray, lengths: np.ndarray, spans: DecodedSpans, changed: list[int]
    ) -> DecodedSpans:
        """Replace the spans of the sequences that contain a word of `changed`."""
        ends = lengths.cumsum()
        is_changed = np.zeros(len(lengths), bool)
        is_changed[ends.searchsorted(changed, side="right")] = True
        words = concatenate_ranges((ends - lengths)[is_changed], lengths[is_changed])
        new = self.decoder.find_spans(emissions[words], lengths[is_changed])
        new = new._replace(starts=words[new.starts], ends=words[new.ends - 1] + 1)
        keep_mask = ~is_changed[ends.searchsorted(spans.starts, side="right")]
        columns = [np.append(old[keep_mask], added) for old, added in zip(spans, new, strict=True)]
        order = columns[0].argsort()
        return DecodedSpans(*(column[order] for column in columns))
