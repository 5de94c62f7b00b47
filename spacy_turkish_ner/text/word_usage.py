"""Tells names from ordinary words by the counts of the bundled lexicon."""

from .lexicon import COLUMNS, load_bundled_lexicon

_MAX_FREQUENT_RANK = 10_000
_MIN_MID_SENTENCE_COUNT = 10


def get_word_count(word: str, column: str) -> int:
    """Look up one count of a word.

    word (str): A folded word.
    column (str): One of `lexicon.COLUMNS`.
    RETURNS (int): The count, or 0 for an unknown word.
    """
    lexicon = load_bundled_lexicon()
    row = lexicon.index.get(word)
    return 0 if row is None else int(lexicon.counts[row, COLUMNS.index(column)])


def is_frequent_word(word: str) -> bool:
    """Check whether a word is among the most frequent of the lexicon.

    word (str): A folded word.
    RETURNS (bool): True if its rank is below 10,000.
    """
    return load_bundled_lexicon().index.get(word, _MAX_FREQUENT_RANK) < _MAX_FREQUENT_RANK


def get_capitalized_share(word: str) -> float:
    """Estimate how often a word is used as a name.

    word (str): A folded word.
    RETURNS (float): The share of its mid-sentence uses that are capitalized, or 1 for a word
        that is too rare to tell.
    """
    use_count = get_word_count(word, "mid_sentence")
    if use_count < _MIN_MID_SENTENCE_COUNT:
        return 1.0
    return get_word_count(word, "capitalized") / use_count
