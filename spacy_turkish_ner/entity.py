"""The one entity type that readers, recognizers, scorers and writers exchange."""

from typing import NamedTuple

# The label of a range that nobody annotated, as opposed to one that holds no entity.
UNANNOTATED = ""


class Entity(NamedTuple):
    """A labelled half-open range.

    start (int): The first code point, or the first token where a function documents token indices.
    end (int): One past the last code point or token.
    label (str): The entity type.
    """

    start: int
    end: int
    label: str

    def overlaps(self, other: "Entity") -> bool:
        """Check whether two entities share a code point or token.

        other (Entity): An entity whose offsets have the same unit.
        RETURNS (bool): True if the ranges intersect.
        """
        return self.start < other.end and other.start < self.end


# The entities of one text in order, each with its confidence.
ScoredEntities = dict[Entity, float]
