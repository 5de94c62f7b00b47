"""BILUO tags as integers."""

from collections.abc import Sequence

import numpy as np

# The gold tag of a token that may take any tag.
UNKNOWN = -1


class TagScheme:
    """Numbers tags in the order L..., O, U..., B..., I..., which saved weights depend on.

    labels (Sequence[str]): The entity types.
    """

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = list(labels)
        count = len(labels)
        self.size = 4 * count + 1
        self.outside = count
        # The first tag of each group.
        self.last, self.unit, self.begin, self.inner = 0, count + 1, 2 * count + 1, 3 * count + 1
        self.label_indices = np.insert(np.tile(np.arange(count), 4), self.outside, -1)
        tags = np.arange(self.size)
        self._can_start = (tags >= self.outside) & (tags < self.inner)
        self._can_end = tags < self.begin
        self._starts_entity = self._can_start & (tags != self.outside)
        self._ends_entity = self._can_end & (tags != self.outside)

    @property
    def names(self) -> list[str]:
        """The name of each tag, such as `B-PERSON`."""
        last, *others = ([f"{prefix}-{label}" for label in self.labels] for prefix in "LUBI")
        return [*last, "O", *(name for names in others for name in names)]

    def get_allowed_transitions(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """RETURNS (tuple[np.ndarray, ...]): Masks of the tags that may start a sequence [tags],
        follow another tag [from, to], and end a sequence [tags].
        """
        starts, ends = self._can_start, self._can_end
        same_label = self.label_indices[:, None] == self.label_indices
        return starts, np.outer(ends, starts) | (np.outer(~ends, ~starts) & same_label), ends

    def write_entity(self, tags: np.ndarray, start: int, end: int, label: str) -> None:
        """Write the tags of one entity.

        tags (np.ndarray): The tag sequence to modify.
        start (int): The entity's first token.
        end (int): One past its last token.
        label (str): One of `labels`.
        """
        offset = self.labels.index(label)
        if end - start == 1:
            tags[start] = self.unit + offset
        else:
            tags[start:end] = self.inner + offset
            tags[start], tags[end - 1] = self.begin + offset, self.last + offset

    def find_spans(self, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Read the entities of valid tag sequences.

        tags (np.ndarray): One or more sequences, concatenated.
        RETURNS (tuple[np.ndarray, np.ndarray]): The start and the end of each entity.
        """
        return self._starts_entity[tags].nonzero()[0], self._ends_entity[tags].nonzero()[0] + 1
