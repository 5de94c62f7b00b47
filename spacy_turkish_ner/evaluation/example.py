"""One text with its reference and predicted entities."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from ..entity import Entity, ScoredEntities


def find_overlapping(ranges: Sequence[Entity], entity: Entity) -> Entity | None:
    """Find the first range that overlaps an entity, by binary search.

    ranges (Sequence[Entity]): Sorted, disjoint ranges.
    entity (Entity): The entity to look up.
    RETURNS (Entity | None): The range, or None if there is none.
    """
    index = bisect_right(ranges, entity.start, key=attrgetter("end"))
    return ranges[index] if index < len(ranges) and ranges[index].overlaps(entity) else None


@dataclass
class EvaluationExample:
    """The unit that the scorer counts. Offsets count code points.

    text (str): The text.
    reference (list[Entity]): The gold entities, sorted and disjoint.
    predicted (ScoredEntities): The predictions with their confidences.
    unannotated (Sequence[Entity]): Sorted, disjoint ranges without gold annotation. As in
        spaCy's scorer, a prediction that overlaps one is neither correct nor wrong: it is removed.
    domain (str | None): The text's domain, if the corpus names one.
    """

    text: str
    reference: list[Entity]
    predicted: ScoredEntities
    unannotated: Sequence[Entity] = ()
    domain: str | None = None

    def __post_init__(self) -> None:
        if self.unannotated:
            reference = set(self.reference)
            self.predicted = {
                entity: confidence
                for entity, confidence in self.predicted.items()
                if entity in reference or not find_overlapping(self.unannotated, entity)
            }

    def filter_entities(self, predicate: Callable[[Entity], bool]) -> "EvaluationExample":
        """Select reference and predicted entities.

        predicate (Callable[[Entity], bool]): True for an entity to keep.
        RETURNS (EvaluationExample): A copy with those entities.
        """
        predicted = {entity: score for entity, score in self.predicted.items() if predicate(entity)}
        return replace(self, reference=list(filter(predicate, self.reference)), predicted=predicted)
