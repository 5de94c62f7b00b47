"""The training augmenter: rewrites clean examples as people type."""

import random
from collections import defaultdict, deque
from collections.abc import Iterator
from pathlib import Path

from spacy.attrs import ORTH, SPACY
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..entity import Entity
from ..io.files import read_lines
from ..text.base_names import PERSON_LABELS
from ..text.casing import Casing, get_casing
from ..text.harmony import harmonize_suffix
from ..text.noise import INNER_APOSTROPHE, apply_orthographic_noise, insert_typo
from .labelled_tokens import LabelledTokens

_SWAPPABLE_LABELS = (*PERSON_LABELS, "LOC", "ORG")
_MAX_STORED_NAMES = 5000
_ENDEARMENT = "cım"
_ENDEARMENT_RATE = 0.15
# The share of a person's swaps that use the name lists, and not the names seen earlier.
_NAME_LIST_RATE = 0.7


class NoiseAugmenter:
    """The augmenter `Noise.v1`. It yields one example for each.

    level (float): The share of texts that lose case, diacritics or apostrophes.
    typos (float): The share of words in those texts that are misspelt.
    detach (float): The share of names in those texts whose suffix is typed apart.
    swap (float): The share of capitalized names that are replaced, with vowel harmony kept.
    given_names (str | None): A file of given names, one a line, to swap into people's names.
    surnames (str | None): The same for surnames. Without these files, only one-word names are
        swapped, for names seen earlier.
    seed (int): The seed of the random choices.
    """

    def __init__(
        self,
        *,
        level: float = 0.35,
        typos: float = 0.0,
        detach: float = 0.0,
        swap: float = 0.0,
        given_names: str | None = None,
        surnames: str | None = None,
        seed: int = 0,
    ) -> None:
        self.noise_rate = level
        self.typo_rate = typos
        self.suffix_split_rate = detach
        self.name_swap_rate = swap
        self.rng = random.Random(seed)
        self.given_names, self.surnames = map(_read_names, (given_names, surnames))
        self._seen_names: defaultdict[str, deque[str]] = defaultdict(_create_name_queue)

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        reference = example.reference
        if not reference.has_annotation("ENT_IOB", require_complete=True):
            yield example
            return
        tokens = reference.to_array([ORTH, SPACY]).tolist()
        original = LabelledTokens(
            [reference.vocab.strings[orth] for orth, _ in tokens],
            [" " * space for _, space in tokens],
            [Entity(span.start, span.end, span.label_) for span in reference.ents],
        )
        text = self.augment_tokens(original, get_casing(nlp.vocab.lang))
        if text.words == original.words:
            yield example
            return
        spaces = list(map(bool, text.spaces))
        gold = Doc(nlp.vocab, text.words, spaces, user_data=reference.user_data)
        gold.set_ents([Span(gold, *entity) for entity in text.entities])
        if example.predicted.to_array(ORTH).tolist() == [orth for orth, _ in tokens]:
            yield Example(Doc(nlp.vocab, text.words, spaces), gold)
        else:
            yield Example(nlp.make_doc(gold.text), gold)

    def augment_tokens(self, text: LabelledTokens, casing: Casing) -> LabelledTokens:
        """Apply name swaps and noise.

        text (LabelledTokens): The text, which is not modified.
        casing (Casing): The language's casing functions.
        RETURNS (LabelledTokens): The rewritten text.
        """
        rng, text = self.rng, text.copy()
        if self.name_swap_rate:
            self._swap_names(text, casing)
        if rng.random() < self.noise_rate:
            self._detach_suffixes(text)
            words = [
                insert_typo(word, rng) if rng.random() < self.typo_rate else word
                for word in text.words
            ]
            text.words = apply_orthographic_noise(words, casing, rng)
        return text

    def _swap_names(self, text: LabelledTokens, casing: Casing) -> None:
        rng = self.rng
        for start, end, label in text.entities:
            name, *suffixes = INNER_APOSTROPHE.split(text.words[start])
            in_hashtag = start and not text.spaces[start - 1]
            if label not in _SWAPPABLE_LABELS or in_hashtag or not name.istitle():
                continue
            seen_names = self._seen_names[label]
            if end - start == 1 and len(suffixes) == 1:  # only an apostrophe shows where it ends
                seen_names.append(name)
            if rng.random() >= self.name_swap_rate:
                continue
            is_person = label in PERSON_LABELS
            if is_person and self.given_names and rng.random() < _NAME_LIST_RATE:
                new_name = casing.capitalize(rng.choice(self.given_names))
                if end - start > 1 and self.surnames:
                    surname = casing.capitalize(rng.choice(self.surnames))
                    text.words[end - 1] = _replace_stem(text.words[end - 1], surname)
            elif end - start == 1 and seen_names:
                new_name = rng.choice(seen_names)
            else:
                continue
            if is_person and end - start == 1 and not suffixes and rng.random() < _ENDEARMENT_RATE:
                new_name += harmonize_suffix(new_name, _ENDEARMENT)
            text.words[start] = _replace_stem(text.words[start], new_name)

    def _detach_suffixes(self, text: LabelledTokens) -> None:
        """`İzmir'de` becomes `İzmir de`, and the suffix leaves the entity."""
        added_count = 0
        for index, (start, end, label) in enumerate(text.entities):
            text.entities[index] = Entity(start + added_count, end + added_count, label)
            last = end + added_count - 1
            parts = INNER_APOSTROPHE.split(text.words[last])
            if (
                len(parts) == 2
                and parts[1].islower()
                and self.rng.random() < self.suffix_split_rate
            ):
                text.words[last : last + 1] = parts
                text.spaces.insert(last, " ")
                added_count += 1


def _read_names(path: str | None) -> list[str]:
    return [name for line in read_lines(Path(path)) if (name := line.strip())] if path else []


def _create_name_queue() -> deque[str]:
    return deque(maxlen=_MAX_STORED_NAMES)


def _replace_stem(word: str, stem: str) -> str:
    _, *suffixes = INNER_APOSTROPHE.split(word)
    return f"{stem}'{harmonize_suffix(stem, suffixes[-1])}" if suffixes else stem
