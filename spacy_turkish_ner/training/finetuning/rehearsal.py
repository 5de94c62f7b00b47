"""Keeps the bundled types during fine-tuning, by distilling the bundled model on other text.

rehearsal.txt is model-written and has no labels. The bundled model scores it at run time, so its
words can be replaced at random, which turns a few hundred lines into many thousand contexts.
"""

import random
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
import torch
from torch import Tensor

from ...annotations import DEFAULT_HEAD
from ...inference.tags import UNKNOWN, TagScheme
from ...models.pytorch.layer import convert_to_tensor
from ...models.pytorch.tagger import SequenceTagger
from ...text.casing import capitalize_word
from ...text.lexicon import load_bundled_lexicon
from ...text.tokens import split_words
from .batches import create_noisy_batch, sample_batches
from .corpus import TaggedSequence, make_stems

_MAX_LOSS_WEIGHT = 8.0
# The number of corrected words that halves the loss weight.
_HALF_WEIGHT_CORRECTIONS = 20
_TEMPERATURE = 2.0
_MAX_NEW_LABEL_PENALTY = 0.2
# The number of training words that halves that penalty: they are negative examples themselves.
_HALF_PENALTY_WORDS = 500
_NOISE_RATE = 0.5
_WORD_SWAP_RATE = 0.15
_NAME_SWAP_RATE = 0.5
_WORD_COUNT = 60_000
_NAME_COUNT = 8000
# Other corpora's names for the bundled types.
_SYNONYMS = {"PER": "PERSON", "LOCATION": "LOC", "GPE": "LOC", "ORGANIZATION": "ORG"}


class Rehearsal:
    """The distillation loss.

    A new label counts as O, so it is penalized on the bundled model's entities. Elsewhere its
    penalty is small, because the text may have such entities. Words on which the user and that
    model disagree have no loss.

    teacher (SequenceTagger): The bundled network.
    scheme (TagScheme): The student's tags, which include the teacher's.
    sequences (Sequence[TaggedSequence]): The user's training data.
    rng (random.Random): The generator.
    """

    def __init__(
        self,
        teacher: SequenceTagger,
        scheme: TagScheme,
        sequences: Sequence[TaggedSequence],
        rng: random.Random,
    ) -> None:
        self._teacher = teacher
        self._rng = rng
        lines = files(__package__).joinpath("rehearsal.txt").read_text("utf-8").splitlines()
        texts = list(map(split_words, lines))
        self._batches = sample_batches(texts, list(map(len, texts)), rng)
        self._words, self._names = _list_frequent_words()

        teacher_tags = teacher.heads[DEFAULT_HEAD].scheme.names
        student_tags = [tag[:2] + _SYNONYMS.get(tag[2:], tag[2:]) for tag in scheme.names]
        self._is_bundled = np.isin(student_tags, teacher_tags)
        columns = [teacher_tags.index(tag if tag in teacher_tags else "O") for tag in student_tags]
        self._projection = np.eye(len(teacher_tags), dtype=np.float32)[columns]

        disputes = [
            (stem, scheme.names[tag])
            for words, tags, bundled_tags in sequences
            if (indices := np.flatnonzero((tags != bundled_tags) & (tags != UNKNOWN))).size
            for stem, tag in zip(
                make_stems([words[index] for index in indices]), tags[indices], strict=True
            )
        ]
        self._disputed_stems = {stem for stem, _ in disputes}
        # Data that corrects many words follows other guidelines, and must prevail.
        correction_count = len({stem for stem, tag in disputes if tag in teacher_tags})
        self._weight = _MAX_LOSS_WEIGHT / (1 + correction_count / _HALF_WEIGHT_CORRECTIONS)
        word_count = sum(len(sequence.words) for sequence in sequences)
        self._new_label_penalty = _MAX_NEW_LABEL_PENALTY / (1 + word_count / _HALF_PENALTY_WORDS)

    def compute_loss(self, student: SequenceTagger) -> Tensor:
        """Compute the loss on a new batch of the rehearsal text.

        student (SequenceTagger): The network that is being trained, with one head.
        RETURNS (Tensor): The weighted sum over words.
        """
        texts = [list(map(self._swap_word, words)) for words in next(self._batches)]
        batch = create_noisy_batch(texts, _NOISE_RATE, self._rng)
        with torch.no_grad():
            emissions = self._teacher(self._teacher.extract_features(batch), 0.0)
            emissions = emissions[:, self._teacher.get_columns(DEFAULT_HEAD)]
            targets = (emissions / _TEMPERATURE).softmax(1)
        emissions = student(student.extract_features(batch), 0.0)
        projection = convert_to_tensor(self._projection, emissions.device)
        probabilities = (emissions / _TEMPERATURE).softmax(1) @ projection
        distillation_losses = -(targets * (probabilities + 1e-9).log()).sum(1) * _TEMPERATURE**2
        new_label_losses = emissions.logsumexp(1) - emissions[:, self._is_bundled].logsumexp(1)
        losses = distillation_losses + self._new_label_penalty * new_label_losses
        mask = np.array([stem not in self._disputed_stems for stem in make_stems(batch.words)])
        return losses[mask].sum() * self._weight

    def _swap_word(self, word: str) -> str:
        is_name = word[0].isupper()
        if self._rng.random() >= (_NAME_SWAP_RATE if is_name else _WORD_SWAP_RATE):
            return word
        candidates = self._names if is_name else self._words
        # The square favours frequent words.
        return candidates[int(len(candidates) * self._rng.random() ** 2)]


def _list_frequent_words() -> tuple[list[str], list[str]]:
    """All words, and those that are usually written as names; the most frequent first."""
    lexicon = load_bundled_lexicon()
    name_counts = lexicon.get_column("capitalized") + lexicon.get_column("before_apostrophe")
    name_indices = np.flatnonzero(name_counts > 0.6 * lexicon.get_column("mid_sentence") + 2)
    names = [capitalize_word(lexicon.words[index]) for index in name_indices[:_NAME_COUNT]]
    return lexicon.words[:_WORD_COUNT], names
