"""Chooses the keys under which a word, and its stem, are looked up in a vector table."""

import re

import numpy as np

from ..text.casing import APOSTROPHES
from ..text.keys import KEY_FUNCTIONS, drop_apostrophes
from ..vectors.base import WordVectors
from .words import Words

_UP_TO_APOSTROPHE = re.compile(rf"\W*+((?:\w[{APOSTROPHES}])?[^{APOSTROPHES}]+)")
_MIN_STEM_LENGTH = 3
_MAX_STEM_LENGTH = 16


def select_keys(words: Words, vectors: WordVectors, stem: bool) -> tuple[list[str], np.ndarray]:
    """List the keys to look up for some words.

    words (Words): The words.
    vectors (WordVectors): The table, which sets the spelling and the known stems.
    stem (bool): Whether each word also gets the part before its apostrophe or, if it is unknown,
        its longest known prefix: `melisa` for `melisayla`. A known word is its own stem.
    RETURNS (tuple[list[str], np.ndarray]): The keys, and [words, 1 + stem] indices into them.
    """
    if vectors.keys == "folded":
        forms, keys = words.folded_forms, drop_apostrophes(words.folded_forms)
    else:
        forms = keys = KEY_FUNCTIONS[vectors.keys](words.surface_forms)
    key_indices = np.arange(len(keys))[:, None].repeat(1 + stem, axis=1)
    if stem and len(unknown := (vectors.index.find_strings(forms) < 0).nonzero()[0]):
        key_indices[unknown, 1] = np.arange(len(keys), len(keys) + len(unknown))
        stems = [_cut_at_apostrophe(forms[index]) for index in unknown.tolist()]
        keys = keys + vectors.index.match_prefixes(stems, _MIN_STEM_LENGTH, _MAX_STEM_LENGTH)
    return keys, key_indices


def _cut_at_apostrophe(form: str) -> str:
    return match[1] if not form.isalnum() and (match := _UP_TO_APOSTROPHE.match(form)) else form
