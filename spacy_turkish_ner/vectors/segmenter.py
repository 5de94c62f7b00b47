"""Unsupervised morph segmentation with Morfessor Baseline."""

from ..errors import import_optional_module

MAX_WORD_LENGTH = 30
_MAX_MORPH_LENGTH = 15
_MAX_SEGMENTATIONS = 10


class Segmenter:
    """Morfessor's n-best search.

    morph_counts (dict[str, int]): The frequency of each morph, which is the whole model.
    """

    def __init__(self, morph_counts: dict[str, int]) -> None:
        self.morph_counts = morph_counts
        self._model = import_optional_module("morfessor", "vectors").BaselineModel()
        self._model.load_segmentations(
            (count, morph, [morph]) for morph, count in morph_counts.items()
        )

    def find_segmentations(self, word: str) -> list[list[str]]:
        """Find the most probable ways to split a word.

        word (str): A normalized word. One that is not all letters stays whole.
        RETURNS (list[list[str]]): The morphs of each segmentation, the most probable first.
        """
        if not word.isalpha():
            return [[word]]
        results = self._model.viterbi_nbest(
            word[:MAX_WORD_LENGTH], _MAX_SEGMENTATIONS, 0, _MAX_MORPH_LENGTH
        )
        return [morphs for morphs, _ in results]
