"""The social-media tokenizer, as spaCy calls it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import spacy
from spacy.attrs import SENT_START
from spacy.lang.tr.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..text.tokens import split_with_spaces
from .lexemes import replace_lexeme_getters
from .storage import ArchiveMixin

# The words that a period abbreviates, from the list of spaCy's Turkish tokenizer.
_ABBREVIATIONS = frozenset(
    part for word in TOKENIZER_EXCEPTIONS if word.endswith(".") for part in word.split(".") if part
)


class SocialTokenizer(ArchiveMixin):
    """`SocialTokenizer.v1`: keeps URLs, hashtags, mentions, emoji and suffixed names whole.

    vocab (Vocab): The vocabulary, whose lexeme getters are replaced by faster equivalents.
    """

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab
        replace_lexeme_getters(vocab)

    def __call__(self, text: str) -> Doc:
        """Tokenize a text. No sentence starts after the period of an abbreviation or an ordinal.

        text (str): The text.
        RETURNS (Doc): Its tokens.
        """
        words, spaces = split_with_spaces(text)
        doc = Doc(self.vocab, words, spaces)  # type: ignore[arg-type]
        index, continuations = 0, []
        for _ in range(words[1:-1].count(".")):
            index = words.index(".", index + 1)
            if not spaces[index - 1] and _is_abbreviated(words[index - 1]):
                following = index + 1
                # The sentencizer would start the sentence after any further punctuation.
                while following + 1 < len(words) and words[following] in ",:;)":
                    following += 1
                continuations.append(following)
        if continuations:  # `Token.is_sent_start` would walk the whole document for each
            values: Any = doc.to_array(SENT_START)
            values.view(np.int64)[continuations] = -1
            doc.from_array([SENT_START], values)
        return doc

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        return map(self, texts)


def _is_abbreviated(word: str) -> bool:
    is_initial = len(word) == 1 and word.isupper()
    return word in _ABBREVIATIONS or is_initial or (word.isdecimal() and len(word) < 3)


def create_tokenizer_factory() -> Callable[[Language], SocialTokenizer]:
    """RETURNS (Callable[[Language], SocialTokenizer]): The function that spaCy's config expects."""
    return _create_tokenizer


def _create_tokenizer(nlp: Language) -> SocialTokenizer:
    return SocialTokenizer(nlp.vocab)


def create_social_pipeline(*, mentions: bool = False) -> Language:
    """Create a Turkish pipeline with this tokenizer and `hashtag_splitter`.

    mentions (bool): Whether `@mentions` are split too.
    RETURNS (Language): The pipeline, ready for a recognizer.
    """
    tokenizer = {"@tokenizers": "spacy_turkish_ner.SocialTokenizer.v1"}
    nlp = spacy.blank("tr", config={"nlp": {"tokenizer": tokenizer}})
    nlp.add_pipe("hashtag_splitter", config={"mentions": mentions})
    return nlp
