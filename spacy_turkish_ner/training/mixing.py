"""The corpus reader that mixes corpora, and the batcher that keeps their heads apart."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from spacy.attrs import ORTH, SPACY
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..annotations import DEFAULT_HEAD, HEAD, LABELS
from ..errors import InputError
from ..io.corpora.docs import load_docs
from ..io.files import get_modification_times

Item = TypeVar("Item", bound=Sized)

_SCHEDULES = ("weighted", "alternate")


@dataclass
class _Source:
    path: str | None
    head: str = DEFAULT_HEAD
    weight: float = 1.0


# spaCy builds the reader twice, to initialize and to train, and cross-validation once a fold.
@lru_cache(maxsize=8)
def _load_corpus(vocab: Vocab, path: Path, version: object) -> tuple[list[Doc], set[str]]:
    docs = [doc for doc in load_docs(vocab, path) if len(doc)]
    if not docs:
        raise InputError(f"{path} holds no texts.")
    return docs, {span.label_ for doc in docs for span in doc.ents}


class MixedCorpus:
    """The reader `MixedCorpus.v1`. Each call gives one new epoch.

    corpora (dict[str, dict]): By name, a `path`, a `head` and a `weight`: the passes over that
        corpus in an epoch. A fraction continues where the last epoch stopped. A corpus with no path
        or no weight is left out.
    schedule (str): `weighted` shuffles all corpora together, and `alternate` gives them in turn.
    gold_tokens (bool): Whether to keep the corpus's tokens in place of the tokenizer's.
    augmenter (Callable | None): Rewrites each example.
    seed (int): The seed of the shuffling.
    """

    def __init__(
        self,
        *,
        corpora: dict[str, dict[str, Any]],
        schedule: str = "weighted",
        gold_tokens: bool = False,
        augmenter: Callable | None = None,
        seed: int = 0,
    ) -> None:
        if schedule not in _SCHEDULES:
            raise InputError(f"Expected `schedule` to be one of {_SCHEDULES}, got {schedule!r}.")
        sources = [_Source(**settings) for settings in corpora.values()]
        self.sources = [source for source in sources if source.path and source.weight > 0]
        self.schedule = schedule
        self.gold_tokens = gold_tokens
        self.augmenter = augmenter
        self._rng = random.Random(seed)
        self._streams: list[tuple[Iterator[Doc], int]] = []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        self._streams = self._streams or self._open_streams(nlp)
        stream_order = [stream for stream, count in self._streams for _ in range(count)]
        if self.schedule == "weighted":
            self._rng.shuffle(stream_order)
        for reference in map(next, stream_order):
            example = Example(self._create_unlabelled_doc(nlp, reference), reference)
            yield from self.augmenter(nlp, example) if self.augmenter else [example]

    def _open_streams(self, nlp: Language) -> list[tuple[Iterator[Doc], int]]:
        if not self.sources:
            raise InputError("No corpus has a path. Set one, for example with --paths.train.")
        labels: dict[str, list[str]] = {}
        streams = []
        for source in self.sources:
            path = Path(str(source.path))
            docs, corpus_labels = _load_corpus(nlp.vocab, path, get_modification_times(path))
            labels[source.head] = sorted({*labels.get(source.head, ()), *corpus_labels})
            user_data = {HEAD: source.head, LABELS: labels}
            streams.append(
                (
                    self._repeat_shuffled(list(docs), user_data),
                    max(1, round(len(docs) * source.weight)),
                )
            )
        return streams

    def _repeat_shuffled(self, docs: list[Doc], user_data: dict[Any, Any]) -> Iterator[Doc]:
        while True:
            self._rng.shuffle(docs)
            for doc in docs:
                doc.user_data = user_data
                yield doc

    def _create_unlabelled_doc(self, nlp: Language, reference: Doc) -> Doc:
        tokens = reference.to_array([ORTH, SPACY]).tolist()
        if self.gold_tokens:
            return Doc(nlp.vocab, *zip(*tokens, strict=True))  # type: ignore[arg-type]
        strings = nlp.vocab.strings  # `reference.text` takes four times as long
        return nlp.make_doc("".join([strings[orth] + " " * space for orth, space in tokens]))


class CorpusBatcher:
    """The batcher `CorpusBatcher.v1`. A batch has one head and texts of similar length.

    words (int): The most tokens in a batch, with padding.
    buffer (int): The number of examples that are sorted together.
    seed (int): The seed of the order of batches.
    """

    def __init__(self, *, words: int = 1000, buffer: int = 2000, seed: int = 0) -> None:
        self.max_padded_tokens = words
        self.buffer_size = buffer
        self._rng = random.Random(seed)

    def __call__(self, examples: Iterable[Example]) -> Iterator[list[Example]]:
        for buffered in minibatch(examples, self.buffer_size):
            by_head: defaultdict[str | None, list[Example]] = defaultdict(list)
            for example in buffered:
                by_head[example.reference.user_data.get(HEAD)].append(example)
            batches = [
                batch
                for group in by_head.values()
                for batch in group_by_padded_size(group, self.max_padded_tokens)
            ]
            self._rng.shuffle(batches)
            yield from batches


def group_by_padded_size(items: Iterable[Item], max_padded_tokens: int) -> list[list[Item]]:
    """Group items of similar length.

    items (Iterable[Item]): Texts whose `len` is their number of tokens.
    max_padded_tokens (int): The limit on a batch's size times its longest item.
    RETURNS (list[list[Item]]): The batches, the shortest items first.
    """
    batches: list[list[Item]] = []
    for item in sorted(items, key=len):
        if not batches or (len(batches[-1]) + 1) * len(item) > max_padded_tokens:
            batches.append([])
        batches[-1].append(item)
    return batches
