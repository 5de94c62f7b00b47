"""Makes new lexemes cheaper, with the same attributes.

spaCy calls 23 functions for each new word, and a fifth of the words in a stream of posts are new.
For a word of letters in lower or title case, most of those functions are known to return False.
"""

import re
from collections import UserDict
from collections.abc import Callable
from functools import partial
from itertools import accumulate, repeat
from operator import itemgetter
from typing import Any

from spacy import attrs, symbols
from spacy.lang import lex_attrs
from spacy.lang.norm_exceptions import BASE_NORMS
from spacy.lang.tr import Turkish
from spacy.lang.tr import lex_attrs as turkish
from spacy.strings import get_string_id, hash_string  # type: ignore[attr-defined]
from spacy.vocab import Vocab, create_vocab

from ..text.casing import CharacterMap

Getter = Callable[[str], Any]
Getters = list[tuple[int, Getter]]

_MAX_SHAPE_LENGTH = 99
_LOWER_SHAPE, _TITLE_SHAPE = "xxxx", "Xxxxx"
_SHAPE_SYMBOLS = CharacterMap(lex_attrs.word_shape)
_LONG_SHAPE_RUN = re.compile(r"((.)\2{3})\2+", re.S)
_MARKS = [*map(chr, [*range(0x100), *range(0x2000, 0x2800)]), "''", "``"]
# These words have further flags, another norm or a reserved id. Users add to the stop words.
_STOP_WORDS = Turkish.Defaults.stop_words
_SPECIAL_WORDS = frozenset(
    [*turkish._num_words, *turkish._ordinal_words, *map(str.lower, [*BASE_NORMS, *symbols.IDS])]
)


def _get_shape(word: str) -> str:
    if len(word) > _MAX_SHAPE_LENGTH:
        return lex_attrs.word_shape(word)
    return _LONG_SHAPE_RUN.sub(itemgetter(1), word.translate(_SHAPE_SYMBOLS))


_FASTER_GETTERS: dict[Getter, Getter] = {
    lex_attrs.lower: str.lower,
    lex_attrs.prefix: itemgetter(0),
    lex_attrs.suffix: itemgetter(slice(-3, None)),
    lex_attrs.is_alpha: str.isalpha,
    lex_attrs.is_ascii: str.isascii,
    lex_attrs.is_digit: str.isdigit,
    lex_attrs.is_lower: str.islower,
    lex_attrs.is_space: str.isspace,
    lex_attrs.is_title: str.istitle,
    lex_attrs.is_upper: str.isupper,
    lex_attrs.word_shape: _get_shape,
    lex_attrs.like_email: lambda word: "@" in word and lex_attrs.like_email(word),
    lex_attrs.like_url: lambda word: ("." in word or ":" in word) and lex_attrs.like_url(word),
    lex_attrs.is_punct: lambda word: not word[0].isalnum() and lex_attrs.is_punct(word),
    lex_attrs.is_currency: lambda word: not word[0].isalnum() and lex_attrs.is_currency(word),
    # Each of these holds a short list of marks. A set answers without a Python call.
    **{
        getter: frozenset(filter(getter, _MARKS)).__contains__
        for getter in (
            lex_attrs.is_bracket,
            lex_attrs.is_quote,
            lex_attrs.is_left_punct,
            lex_attrs.is_right_punct,
        )
    },
}


def _create_constant_getter(value: str) -> Getter:
    """Returns a hash without a Python call. The word becomes the unused default of `next`."""
    return partial(next, repeat(get_string_id(value)))


def _list_letter_getters(shape: str, case_flag: int) -> Getters:
    """The getters that matter for a word of letters of one shape. Flags are False by default."""
    return [
        (attrs.LOWER, str.lower),
        (attrs.NORM, hash_string if case_flag == attrs.IS_LOWER else str.lower),
        (attrs.PREFIX, itemgetter(0)),
        (attrs.SUFFIX, itemgetter(slice(-3, None))),
        (attrs.SHAPE, _create_constant_getter(shape)),
        (attrs.LANG, _create_constant_getter("tr")),
        (attrs.IS_ASCII, str.isascii),
        (attrs.IS_ALPHA, bool),
        (case_flag, bool),
    ]


# By word length.
_LOWER_GETTERS, _TITLE_GETTERS = (
    [_list_letter_getters(shape[:length], flag) for length in range(_MAX_SHAPE_LENGTH + 1)]
    for shape, flag in ((_LOWER_SHAPE, attrs.IS_LOWER), (_TITLE_SHAPE, attrs.IS_TITLE))
)


class _LexemeGetters(UserDict[int, Getter]):
    """spaCy's Turkish getters, of which `items` gives only those that a word needs.

    `Vocab` calls `items` for each new lexeme, and then each getter in turn. The list starts with
    the getter of LOWER alone, which sees the word and adds the others. Once a user changes a
    getter, this is a plain mapping.
    """

    def __init__(self, getters: dict[int, Getter]) -> None:
        super().__init__(getters)
        ordered = {attrs.LOWER: str.lower, **getters}
        self._general_getters = [
            (key, _FASTER_GETTERS.get(one, one)) for key, one in ordered.items()
        ]

    def __setitem__(self, attribute: int, getter: Getter) -> None:
        super().__setitem__(attribute, getter)
        self._general_getters = []

    def __delitem__(self, attribute: int) -> None:
        super().__delitem__(attribute)
        self._general_getters = []

    def items(self) -> Any:
        if not self._general_getters:
            return self.data.items()
        getters: Getters = []
        getters.append((attrs.LOWER, partial(self._select_getters, getters)))
        return getters

    def _select_getters(self, getters: Getters, word: str) -> str | int:
        lower, selected = word.lower(), self._general_getters
        is_plain = word.isalpha() and len(word) <= _MAX_SHAPE_LENGTH
        if is_plain and lower not in _STOP_WORDS and lower not in _SPECIAL_WORDS:
            if word.islower():
                getters[:] = _LOWER_GETTERS[len(word)]
                return hash_string(word)
            if word.istitle() and word[0].isupper() and word[1:].islower():
                selected = _TITLE_GETTERS[len(word)]
        getters[:] = selected
        return lower


def replace_lexeme_getters(vocab: Vocab) -> None:
    """Replace spaCy's Turkish lexeme getters by faster ones with the same results.

    vocab (Vocab): The vocabulary. One with any other getter is not modified.
    """
    getters = vocab.lex_attr_getters  # type: ignore[attr-defined]
    defaults = create_vocab("tr", Turkish.Defaults).lex_attr_getters  # type: ignore[attr-defined]
    if _describe_getters(getters) == _describe_getters(defaults):
        for value in ["tr", *accumulate(_LOWER_SHAPE), *accumulate(_TITLE_SHAPE)]:
            vocab.strings.add(value, allow_transient=False)  # type: ignore[call-arg]
        vocab.lex_attr_getters = _LexemeGetters(getters)  # type: ignore[attr-defined]


def _describe_getters(getters: dict[int, Getter]) -> dict[int, Any]:
    """Equal `partial` objects do not compare equal."""
    return {
        key: (one.func, one.args, one.keywords) if isinstance(one, partial) else one
        for key, one in getters.items()
    }
