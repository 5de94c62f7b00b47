"""Training texts as plain lists, which are far cheaper to create and augment than `Example`s."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ..entity import UNANNOTATED, Entity
from ..inference.sequences import Sequences
from ..inference.tags import TagScheme
from ..inference.words import Batch
from ..pipeline.gold import get_gold_tags
from ..pipeline.tagging import tokenize_text
from ..text.normalization import Tokens
from ..text.tokens import compute_offsets


@dataclass
class LabelledTokens:
    """One training text.

    words (list[str]): The tokens.
    spaces (list[str]): The space or "" after each.
    entities (list[Entity]): Entities and `UNANNOTATED` ranges as token indices, in order.
    """

    words: list[str]
    spaces: list[str]
    entities: list[Entity]

    def __len__(self) -> int:
        return len(self.words)

    @classmethod
    def from_text(cls, nlp: Language, text: str, entities: Iterable[Entity]) -> "LabelledTokens":
        """Tokenize a labelled text.

        nlp (Language): A pipeline with the social tokenizer.
        text (str): The text.
        entities (Iterable[Entity]): Disjoint ranges of code points. The tokens under one that
            ends inside a token become `UNANNOTATED`.
        RETURNS (LabelledTokens): The tokens.
        """
        words, spaces = tokenize_text(nlp, text)
        starts = compute_offsets(words, spaces)
        token_entities = []
        for start, end, label in sorted(entities):
            first, stop = bisect_right(starts, start) - 1, bisect_left(starts, end)
            is_aligned = (starts[first], starts[stop - 1] + len(words[stop - 1])) == (start, end)
            token_entities.append(Entity(first, stop, label if is_aligned else UNANNOTATED))
        return cls(words, spaces, token_entities)

    def copy(self) -> "LabelledTokens":
        """RETURNS (LabelledTokens): A copy with lists of its own."""
        return LabelledTokens([*self.words], [*self.spaces], [*self.entities])


def create_training_batch(
    texts: Sequence[LabelledTokens], scheme: TagScheme
) -> tuple[Batch, np.ndarray]:
    """Prepare the input and the targets of one training step.

    texts (Sequence[LabelledTokens]): The texts.
    scheme (TagScheme): The tags.
    RETURNS (tuple[Batch, np.ndarray]): The words that the network reads, and the tag of each.
    """
    tokens = [Tokens(text.words, compute_offsets(text.words, text.spaces)) for text in texts]
    entities = [
        [
            Entity(one.starts[start], one.get_end(end - 1), label)
            for start, end, label in text.entities
        ]
        for one, text in zip(tokens, texts, strict=True)
    ]
    sequences = Sequences(tokens)
    return sequences.batch, get_gold_tags(entities, sequences, scheme)
