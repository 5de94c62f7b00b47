"""The CRF's best paths and probabilities, under the BILUO constraints."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .crf_kernels import add_marginals, write_best_tags, write_span_probabilities
from .tags import TagScheme

# Rows are padded, so that the vectorized loops have no remainder.
_VECTOR_WIDTH = 8


class DecodedSpans(NamedTuple):
    """A batch's entities as parallel arrays, in token order.

    starts (np.ndarray): The first token of each.
    ends (np.ndarray): One past its last token.
    label_indices (np.ndarray): Its index in the scheme's labels.
    probabilities (np.ndarray): The probability of exactly that span and label.
    """

    starts: np.ndarray
    ends: np.ndarray
    label_indices: np.ndarray
    probabilities: np.ndarray


class Decoder:
    """Decodes emissions: [tokens, tags] in float32, sequence after sequence.

    scheme (TagScheme): The tags.
    scores (Sequence[np.ndarray | float]): The start [tags], step [from, to] and end [tags]
        transitions. By default, all allowed transitions score alike.
    """

    def __init__(self, scheme: TagScheme, scores: Sequence[np.ndarray | float] = (0, 0, 0)) -> None:
        self.scheme = scheme
        start, step, end = (
            np.where(allowed, values, -np.inf).astype(np.float32)
            for values, allowed in zip(scores, scheme.get_allowed_transitions(), strict=True)
        )
        self._transitions = np.block([[step, end[:, None]], [start, np.float32(0)]])
        self._successors = -np.sort(np.where(step > -np.inf, -np.arange(scheme.size), 1))
        self._advantages = np.array(
            [np.subtract(step, row, out=step.copy(), where=step > -np.inf).max(1) for row in step]
        )
        self._edge_weights = np.exp([start, end])
        padding = [(0, 0), *[(0, -scheme.size % _VECTOR_WIDTH)] * 2]
        self._step_weights = np.pad(np.exp([step, step.T]), padding)

    def find_best_tags(self, emissions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Run the Viterbi algorithm.

        emissions (np.ndarray): The scores.
        lengths (np.ndarray): The length of each sequence.
        RETURNS (np.ndarray): The tag of each token on the best valid path.
        """
        tags = np.empty(len(emissions), np.int64)
        write_best_tags(
            emissions, lengths, self._transitions, self._successors, self._advantages, tags
        )
        return tags

    def find_spans(self, emissions: np.ndarray, lengths: np.ndarray) -> DecodedSpans:
        """Find the entities on the best paths, with their probabilities.

        emissions (np.ndarray): The scores.
        lengths (np.ndarray): The length of each sequence.
        RETURNS (DecodedSpans): The entities.
        """
        tags = self.find_best_tags(emissions, lengths)
        starts, ends = self.scheme.find_spans(tags)
        probabilities = np.empty(len(starts))
        write_span_probabilities(
            emissions,
            lengths,
            self._edge_weights,
            self._step_weights,
            tags,
            starts,
            ends,
            probabilities,
        )
        return DecodedSpans(starts, ends, self.scheme.label_indices[tags[starts]], probabilities)

    def compute_marginals(
        self, emissions: np.ndarray, lengths: np.ndarray, groups: np.ndarray
    ) -> np.ndarray:
        """Compute the probability, over all paths, that a token's tag lies in a group of tags.

        emissions (np.ndarray): The scores.
        lengths (np.ndarray): The length of each sequence.
        groups (np.ndarray): [tags, groups], true where a tag is in a group. Groups are disjoint.
        RETURNS (np.ndarray): [tokens, groups].
        """
        marginals = np.zeros((len(emissions), groups.shape[1]))
        tag_groups = np.where(groups.any(axis=1), groups.argmax(axis=1), -1)
        add_marginals(
            emissions, lengths, self._edge_weights, self._step_weights, tag_groups, marginals
        )
        return marginals
