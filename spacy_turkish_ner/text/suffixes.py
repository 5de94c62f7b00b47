"""Decides where a name ends and its suffixes begin, when no apostrophe says so."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from .lexicon import Lexicon

HARDENED = {"g": "k", "b": "p", "d": "t"}
_VOWELS = "aeiou"
_MIN_STEM_LENGTH = 2
_MAX_SUFFIX_LENGTH = 12


class SuffixAnalysis(NamedTuple):
    """One way to divide a folded word.

    stem (str): The dictionary form: `zonguldak` for `zonguldaga`.
    suffix (str): The inflection, or "".
    """

    stem: str
    suffix: str


def generate_analyses(word: str, suffixes: Collection[str]) -> Iterator[SuffixAnalysis]:
    """List the ways to divide a word.

    word (str): A folded word.
    suffixes (Collection[str]): The known suffixes.
    YIELDS (SuffixAnalysis): The analyses, the one without a suffix first.
    """
    yield SuffixAnalysis(word, "")
    for cut in range(max(_MIN_STEM_LENGTH, len(word) - _MAX_SUFFIX_LENGTH), len(word)):
        stem, suffix = word[:cut], word[cut:]
        if suffix in suffixes:
            yield SuffixAnalysis(stem, suffix)
            if suffix[0] in _VOWELS and stem[-1] in HARDENED:
                yield SuffixAnalysis(stem[:-1] + HARDENED[stem[-1]], suffix)


class SuffixModel:
    """A log-linear model over analyses.

    lexicon (Lexicon): The word counts that it uses as evidence.
    suffixes (Collection[str]): The known suffixes.
    weights (dict[str, float]): The weight of each feature.
    """

    def __init__(
        self, lexicon: Lexicon, suffixes: Collection[str], weights: dict[str, float]
    ) -> None:
        self.lexicon = lexicon
        self.suffixes = frozenset(suffixes)
        self.weights = weights

    def get_word_counts(self, word: str) -> tuple[int, int, int]:
        """Look a word up in the lexicon.

        word (str): A folded word.
        RETURNS (tuple[int, int, int]): How often it stands bare, is capitalized mid-sentence, and
            takes an apostrophe.
        """
        row = self.lexicon.index.get(word)
        if row is None:
            return 0, 0, 0
        total, _, capitalized, _, with_apostrophe, before_apostrophe = self.lexicon.counts[
            row
        ].tolist()
        return (
            max(total - with_apostrophe, 0),
            max(capitalized - with_apostrophe, 0),
            before_apostrophe,
        )

    def extract_features(self, word: str, analysis: SuffixAnalysis) -> list[str]:
        """Describe an analysis.

        word (str): A folded word.
        analysis (SuffixAnalysis): One of its analyses.
        RETURNS (list[str]): The names of its features.
        """
        stem, suffix = analysis
        bare, capitalized, inflected = (count.bit_length() for count in self.get_word_counts(stem))
        size = min(len(suffix), 3)
        features = [
            f"suffix {suffix}",
            f"end2 {stem[-2:]}",
            f"end3 {stem[-3:]}",
            f"end4 {stem[-4:]}",
            f"length {min(len(stem), 8)} {size}",
            f"inflected {inflected} {size}",
            f"name {capitalized} {bare}",
        ]
        if suffix:
            vowel = next((char for char in reversed(stem) if char in _VOWELS), "")
            features += [
                f"joint {stem[-1]} {suffix[:3]}",
                f"harmony {vowel} {suffix[:3]}",
                f"gain {bare - self.get_word_counts(word)[0].bit_length()} {size}",
                f"softened {'' if word.startswith(stem) else stem[-1]}",
            ]
        return features

    def rank_analyses(self, word: str) -> list[SuffixAnalysis]:
        """Analyse a word.

        word (str): A folded word.
        RETURNS (list[SuffixAnalysis]): Its analyses, the likeliest first.
        """
        analyses = list(generate_analyses(word, self.suffixes))
        if len(analyses) > 1:
            weight = self.weights.get
            analyses.sort(
                key=lambda analysis: (
                    -sum([weight(name, 0.0) for name in self.extract_features(word, analysis)])
                )
            )
        return analyses
