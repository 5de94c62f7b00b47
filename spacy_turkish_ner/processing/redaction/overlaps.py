"""Combines the finds of the model and the rules into disjoint ranges, losing none of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ...entity import Entity, ScoredEntities
from ...text.base_names import PERSON_LABELS

_MIN_RESIDENT_CONFIDENCE = 0.9
_UNCLAIMED_RUN = re.compile(b"\0+")
_WORDS = re.compile(r"\w(?:.*\w)?", re.DOTALL)


def split_ranges(text: str, ranges: ScoredEntities, names: Iterable[Entity]) -> ScoredEntities:
    """Cut each range that covers several names, so that each name gets its own placeholder.

    text (str): The string.
    ranges (ScoredEntities): Runs of words that may be in a name.
    names (Iterable[Entity]): Names with exact bounds.
    RETURNS (ScoredEntities): Ranges that cover the same words.
    """
    name_by_start = {name.start: name for name in names}
    return {
        piece: probability
        for entity, probability in ranges.items()
        for piece in _split_range(text, entity, name_by_start)
    }


def _split_range(text: str, entity: Entity, name_by_start: dict[int, Entity]) -> Iterator[Entity]:
    start, end, label = entity
    previous = None
    for name in filter(None, map(name_by_start.get, range(start, end))):
        if previous is not None:
            words_between = _WORDS.search(text, previous.end, name.start)
            yield Entity(start, words_between.end() if words_between else previous.end, label)
            start = name.start
        previous, label = name, name.label
    yield Entity(start, end, label)


def resolve_overlaps(
    text: str, identifiers: Sequence[Entity], names: ScoredEntities
) -> ScoredEntities:
    """Give each character to the first find that covers it: identifiers, then the longest name.

    text (str): The string.
    identifiers (Sequence[Entity]): The matches of the identifier rules.
    names (ScoredEntities): The names, which can overlap.
    RETURNS (ScoredEntities): Disjoint ranges in order.
    """
    entities = sorted([*identifiers, *names])
    if all(first.end <= second.start for first, second in pairwise(entities)):
        return {entity: names.get(entity, 1.0) for entity in entities}
    # The rule cannot tell a resident's name from the first words of the address after it.
    address_starts = {start for start, _, label in identifiers if label == "ADDRESS"}
    residents = [
        name
        for name, confidence in names.items()
        if name.label in PERSON_LABELS
        and confidence >= _MIN_RESIDENT_CONFIDENCE
        and not address_starts.isdisjoint(range(name.start, name.end))
    ]
    is_claimed = bytearray(len(text))
    pieces = {}
    for entity in (*residents, *identifiers, *sorted(names, key=lambda x: x.start - x.end)):
        for run in list(_UNCLAIMED_RUN.finditer(is_claimed, entity.start, entity.end)):
            if match := run if run.span() == entity[:2] else _WORDS.search(text, *run.span()):
                start, end = match.span()
                is_claimed[start:end] = b"\1" * (end - start)
                pieces[Entity(start, end, entity.label)] = names.get(entity, 1.0)
    return dict(sorted(pieces.items()))
