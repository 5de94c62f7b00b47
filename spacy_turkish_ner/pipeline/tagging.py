"""Tags plain texts, without creating a `Doc` where the pipeline allows."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from spacy.errors import Errors
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..entity import ScoredEntities
from ..inference.predictor import NameRanges
from ..models.docs import extract_tokens
from ..text.normalization import Tokens
from ..text.tokens import compute_offsets, split_with_spaces
from .base import RecognizerMixin
from .extensions import get_scored_entities
from .hashtag_splitter import HashtagSplitter
from .lookup import get_recognizers
from .tokenizer import SocialTokenizer

_BATCH_SIZE = 256


def get_plain_recognizer(nlp: Language) -> RecognizerMixin | None:
    """Check whether a pipeline can run without a `Doc`, and so without growing its vocabulary.

    nlp (Language): Any pipeline.
    RETURNS (RecognizerMixin | None): Its last component, if that is a recognizer that follows only
        the social tokenizer and hashtag splitters.
    """
    components: list[object] = [component for _, component in nlp.pipeline]
    last = components.pop() if components else None
    is_plain = isinstance(nlp.tokenizer, SocialTokenizer) and all(
        isinstance(component, HashtagSplitter) for component in components
    )
    return last if is_plain and isinstance(last, RecognizerMixin) else None


def tokenize_text(nlp: Language, text: str) -> tuple[list[str], list[str]]:
    """Run the social tokenizer and a pipeline's hashtag splitters.

    nlp (Language): A pipeline with the social tokenizer.
    text (str): The text.
    RETURNS (tuple[list[str], list[str]]): The tokens, and after each a space or "".
    """
    if len(text) > nlp.max_length:
        raise ValueError(Errors.E088.format(length=len(text), max_length=nlp.max_length))
    words, spaces = split_with_spaces(text)
    if "#" in text or "@" in text:
        for _, component in nlp.pipeline:
            if isinstance(component, HashtagSplitter):
                words, spaces = component.split_words(text, words, spaces)
    return words, spaces


def predict_texts(nlp: Language, texts: Iterable[str]) -> Iterator[ScoredEntities]:
    """Find the entities that `nlp.pipe` would, those in a recognizer's `spans_key` included.

    nlp (Language): Any pipeline.
    texts (Iterable[str]): The texts.
    YIELDS (ScoredEntities): The entities of each text, in order and without overlaps.
    """
    if recognizer := get_plain_recognizer(nlp):
        for batch in _tokenize_batches(nlp, texts):
            yield from recognizer.get_predictor().find_entities(batch, recognizer.threshold)
        return
    yield from (_collect_entities(nlp, doc) for doc in nlp.pipe(texts))


def find_name_ranges(
    nlp: Language, texts: Iterable[str], labels: Collection[str], min_marginal: float
) -> Iterator[NameRanges]:
    """Find the words that may be in a name, even where the best path leaves them out.

    nlp (Language): Any pipeline.
    texts (Iterable[str]): The texts.
    labels (Collection[str]): The entity types to find.
    min_marginal (float): The minimum probability of a word lying in such an entity.
    YIELDS (NameRanges): For each text, the runs of such words, and the result of `predict_texts`.
        The runs of several recognizers may overlap.
    """
    if recognizer := get_plain_recognizer(nlp):
        for batch in _tokenize_batches(nlp, texts):
            predictor = recognizer.get_predictor()
            yield from predictor.find_name_ranges(batch, labels, min_marginal, recognizer.threshold)
        return
    for docs in minibatch(nlp.pipe(texts), _BATCH_SIZE):
        batch = list(map(extract_tokens, docs))
        sources = [
            recognizer.get_predictor().find_name_ranges(batch, labels, min_marginal, 1.0)
            for recognizer in get_recognizers(nlp)
        ]
        for doc, *results in zip(docs, *sources, strict=True):
            ranges = sorted(chain.from_iterable(result.ranges.items() for result in results))
            yield NameRanges(dict(ranges), _collect_entities(nlp, doc))


def _tokenize_batches(nlp: Language, texts: Iterable[str]) -> Iterator[list[Tokens]]:
    for batch in minibatch(texts, _BATCH_SIZE):
        tokenized = (tokenize_text(nlp, text) for text in batch)
        yield [Tokens(words, compute_offsets(words, spaces)) for words, spaces in tokenized]


def _collect_entities(nlp: Language, doc: Doc) -> ScoredEntities:
    """Of two entities that overlap, the one that starts first, or else the longer one, stays."""
    keys = dict.fromkeys([None, *(recognizer.spans_key for recognizer in get_recognizers(nlp))])
    sources = [get_scored_entities(doc, key) for key in keys]
    merged, end = {}, 0
    items = chain.from_iterable(source.items() for source in sources)
    for entity, confidence in sorted(items, key=lambda item: (item[0].start, -item[0].end)):
        if entity.start >= end:
            merged[entity], end = confidence, entity.end
    return merged
