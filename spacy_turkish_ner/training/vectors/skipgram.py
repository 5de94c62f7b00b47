"""Trains skip-gram vectors on raw text: word2vec with gensim, fastText with fasttext."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from ...errors import InputError, import_optional_module
from ...vectors.base import WordVectors
from ...vectors.importers import convert_gensim_vectors, to_float16
from ...vectors.options import VectorAlgorithm
from ...vectors.table import TableVectors
from .training_text import create_training_file

_THESIS_WIDTHS = {
    VectorAlgorithm.WORD2VEC: 400,
    VectorAlgorithm.FASTTEXT: 200,
    VectorAlgorithm.MORPH2VEC: 50,
}
_NEGATIVE_SAMPLES = 5
_NGRAM_SIZES = (3, 5)
# Each fasttext thread initializes a tenth of the matrix, rounded down. With fewer threads, the
# remaining rows hold uninitialized memory.
_MIN_FASTTEXT_THREADS = 11


@dataclass(kw_only=True)
class SkipGramTrainer:
    """The settings of one training run.

    algorithm (VectorAlgorithm): morph2vec trains word2vec first, as its target.
    keys (str): The name of the key normalization.
    width (int | None): The number of dimensions. None is the thesis's for the algorithm.
    window (int): The maximum distance between a word and a context word.
    epochs (int): The number of passes over the text.
    min_count (int): The minimum frequency of a word.
    threads (int): The number of worker threads.
    learn_rate (float | None): The initial learning rate. None is the library's default.
    buckets (int): The number of fastText's n-gram rows.
    morph_words (int): The number of most frequent words that morph2vec trains on.
    """

    algorithm: VectorAlgorithm
    keys: str
    width: int | None
    window: int
    epochs: int
    min_count: int
    threads: int
    learn_rate: float | None
    buckets: int
    morph_words: int

    def train_vectors(self, lines: Iterable[list[str]]) -> WordVectors:
        """Train on tokenized text.

        lines (Iterable[list[str]]): The tokens of each text, which are streamed.
        RETURNS (WordVectors): The trained vectors.
        """
        width = self.width or _THESIS_WIDTHS[self.algorithm]
        with create_training_file(lines, self.keys) as path:
            if self.algorithm == VectorAlgorithm.FASTTEXT:
                return self._train_fasttext(path, width)
            if self.algorithm == VectorAlgorithm.WORD2VEC:
                return self._train_word2vec(path, width)
            import_optional_module("torch", "train")  # only morph2vec needs it
            from .morph2vec import train_morph2vec

            return train_morph2vec(self._train_word2vec(path, width), max_words=self.morph_words)

    def _train_word2vec(self, path: Path, width: int) -> TableVectors:
        models = import_optional_module("gensim.models", "vectors")
        progress = tqdm(total=self.epochs, desc="Training", unit="epoch", disable=None)

        class ProgressCallback(models.callbacks.CallbackAny2Vec):  # type: ignore[name-defined]
            def on_epoch_end(self, model: object) -> None:
                progress.update()

        model = models.Word2Vec(
            sg=1,
            vector_size=width,
            window=self.window,
            negative=_NEGATIVE_SAMPLES,
            sample=1e-4,
            alpha=self.learn_rate or 0.025,
            min_count=self.min_count,
            workers=self.threads,
        )
        model.build_vocab(corpus_file=str(path))
        if not len(model.wv):
            raise self._make_empty_vocabulary_error()
        with progress:
            model.train(
                corpus_file=str(path),
                total_words=model.corpus_total_words,
                epochs=self.epochs,
                callbacks=[ProgressCallback()],
            )
        return convert_gensim_vectors(model.wv, self.keys)

    def _train_fasttext(self, path: Path, width: int) -> TableVectors:
        fasttext = import_optional_module("fasttext", "fasttext")
        try:
            model = fasttext.train_unsupervised(
                str(path),
                model="skipgram",
                dim=width,
                ws=self.window,
                neg=_NEGATIVE_SAMPLES,
                epoch=self.epochs,
                lr=self.learn_rate or 0.05,
                minCount=self.min_count,
                minn=_NGRAM_SIZES[0],
                maxn=_NGRAM_SIZES[1],
                bucket=self.buckets,
                thread=max(self.threads, _MIN_FASTTEXT_THREADS),
                verbose=2 if sys.stderr.isatty() else 0,
            )
        except ValueError as error:
            if "Empty vocabulary" in str(error):
                raise self._make_empty_vocabulary_error() from error
            raise
        words = model.words
        return TableVectors(
            keys=self.keys,
            words=words,
            rows=to_float16([model[word] for word in words]),
            ngrams=to_float16(model.get_input_matrix()[len(words) :]),
            ngram_sizes=_NGRAM_SIZES,
        )

    def _make_empty_vocabulary_error(self) -> InputError:
        return InputError(
            f"Expected a word to occur {self.min_count} times in `texts`, got none. Add text or "
            "lower --min-count."
        )
