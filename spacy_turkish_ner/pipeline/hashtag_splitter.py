"""The component that makes the words inside hashtags tokens of their own."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.attrs import PREFIX
from spacy.language import Language
from spacy.strings import StringStore
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import IOB_BEGIN, IOB_INSIDE
from ..archive import Archive
from ..text.hashtags import HashtagSegmenter
from ..text.keys import MENTION_KEY
from ..text.lexicon import Lexicon, load_bundled_lexicon
from .splitting import expand_tokens, split_tokens
from .storage import ArchiveMixin

_TAG = re.compile(r".\w")


class HashtagSplitter(ArchiveMixin):
    """Splits whole hashtags, and the `#` and body that spaCy's own tokenizers make.

    mentions (bool): Whether `@mentions` are split too.
    """

    def __init__(self, *, mentions: bool = False) -> None:
        self.mentions = mentions
        self._segmenter = HashtagSegmenter(load_bundled_lexicon())

    @property
    def mentions(self) -> bool:
        """Whether `@mentions` are split too."""
        return "@" in self._signs

    @mentions.setter
    def mentions(self, value: bool) -> None:
        self._signs = "#@" if value else "#"
        self._sign_hashes = frozenset(map(StringStore().add, self._signs))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        lexicon: str | None = None,
    ) -> None:
        """Choose the word frequencies.

        get_examples (Callable[[], Iterable[Example]]): Unused.
        nlp (Language | None): Unused.
        lexicon (str | None): A directory from `vectors count`, in place of the bundled lexicon.
        """
        if lexicon is not None:
            self.from_disk(lexicon)

    def __call__(self, doc: Doc) -> Doc:
        """Split the hashtags that are not in an entity.

        doc (Doc): The document.
        RETURNS (Doc): A document with the same text, which may be a new object.
        """
        prefixes = doc.to_array(PREFIX).tolist()
        if self._sign_hashes.isdisjoint(prefixes):
            return doc
        splits = {}
        for index, prefix in enumerate(prefixes):
            if prefix in self._sign_hashes:
                tokens = doc[index : index + 3]
                words, spaces = zip(*[(one.text, one.whitespace_) for one in tokens], strict=True)
                offset, parts = self._split_tag(words, spaces)
                if parts and tokens[offset].ent_iob not in (IOB_INSIDE, IOB_BEGIN):
                    splits[index + offset] = parts
        return split_tokens(doc, splits) if splits else doc

    def split_words(self, text: str, words: list[str], spaces: list[str]) -> tuple[Any, Any]:
        """Split hashtags without a `Doc`.

        text (str): The text.
        words (list[str]): Its tokens.
        spaces (list[str]): The space or "" after each.
        RETURNS (tuple[list[str], list[str]]): The new tokens and spaces.
        """
        if self._signs[0] not in text and self._signs[-1] not in text:
            return words, spaces
        splits = {}
        for index in [index for index, word in enumerate(words) if word[0] in self._signs]:
            offset, parts = self._split_tag(words[index : index + 3], spaces[index : index + 3])
            if parts:
                splits[index + offset] = parts
        return expand_tokens(words, spaces, splits)

    def to_archive(self) -> Archive:
        return self._segmenter.lexicon.to_archive()

    def load_archive(self, archive: Archive) -> None:
        self._segmenter = HashtagSegmenter(Lexicon.from_archive(archive))

    def _split_tag(self, words: Sequence[str], spaces: Sequence[str]) -> tuple[int, Sequence[str]]:
        """Which of up to three tokens from a sign on is the body, and its parts if it has any."""
        tag, offset = words[0], 0
        if len(tag) == 1 and len(words) > 1 and not spaces[0]:
            if len(words) > 2 and not spaces[1] and _TAG.match(tag + words[2]):
                return 0, ()  # already split
            tag, offset = tag + words[1], 1
        if not _TAG.match(tag) or tag == MENTION_KEY:
            return 0, ()
        parts = self._segmenter.split_tag(tag)[offset:]
        return offset, parts if len(parts) > 1 else ()
