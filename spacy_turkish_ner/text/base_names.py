"""A name without its inflection: `İzmir'den` gives `İzmir`, and `ayşeyle` gives `ayşe`."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from ..archive import PRETRAINED_DIRECTORY, Archive
from .casing import COMBINING_MARKS, ZERO_WIDTH, fold_text
from .lexicon import load_bundled_lexicon
from .suffixes import HARDENED, SuffixAnalysis, SuffixModel

_INVISIBLE = re.compile(f"[{COMBINING_MARKS}{ZERO_WIDTH}]")
_STRETCHED_END = re.compile(r"(?<=([a-z]))\1\1+$")
_NUMBER_AND_LETTERS = re.compile(r"(.*\d)([a-z]+)")
# The -(s)I that ends a compound, as in `Moda Sahili`, alone or before a case ending.
_POSSESSIVE = re.compile(r"s?[iu](?=$|n[adeiu]|y[ld])")
# Whitespace, or a change of case as in `ÖğretmenlerGünü`.
_WORD_BOUNDARY = re.compile(r"\s+|(?<=[a-zçğıöşü]{3})(?=[A-ZÇĞİÖŞÜ][a-zçğıöşü]{2})")
_MAX_NAME_LENGTH = 200
_MAX_AMBIGUOUS_SUFFIX_LENGTH = 3
PERSON_LABELS = ("PERSON", "PER")
_TURKISH_CODES = ("tr", "xx", "")


@cache
def load_bundled_suffix_model() -> SuffixModel:
    """RETURNS (SuffixModel): The model in the package, which is read once."""
    meta = Archive.from_disk(PRETRAINED_DIRECTORY / "suffixes").meta
    return SuffixModel(load_bundled_lexicon(), meta["suffixes"], meta["weights"])


def get_base_name(name: str, label: str = "", language: str = "tr") -> str:
    """Remove the inflection of a name's last word, and keep the writer's spelling.

    name (str): The entity's text.
    label (str): Its type. The last word of a person's name is never a compound's head.
    language (str): The text's language. Names in languages other than Turkish are unchanged.
    RETURNS (str): The base name.
    """
    if language not in _TURKISH_CODES or not name.strip() or len(name) > _MAX_NAME_LENGTH:
        return name
    return _compute_base_name(name, label)


def is_inflection(suffix: str) -> bool:
    """Check whether the rest of a word, after a name, can be the name's inflection.

    suffix (str): The rest as it was typed.
    RETURNS (bool): True if it is empty, starts with an apostrophe, or is a known suffix.
    """
    suffix = fold_text(suffix)
    return suffix[:1] in ("", "'") or suffix in load_bundled_suffix_model().suffixes


@lru_cache(maxsize=50_000)
def _compute_base_name(name: str, label: str) -> str:
    name = name.rstrip()
    *leading_words, word = _WORD_BOUNDARY.split(name)
    compound = bool(leading_words) and label not in PERSON_LABELS
    return name[: -len(word)] + strip_inflection(
        word, load_bundled_suffix_model(), compound=compound
    )


def strip_inflection(word: str, model: SuffixModel, *, compound: bool = False) -> str:
    """Remove the inflection of one word.

    word (str): The word as it was typed.
    model (SuffixModel): Ranks the analyses of a word without an apostrophe.
    compound (bool): Whether the word may end a compound, whose possessive suffix stays.
    RETURNS (str): The stem.
    """
    # Offsets of the visible characters, so that decomposed letters are cut whole.
    offsets: Sequence[int] = range(len(word))
    if _INVISIBLE.search(word):
        offsets = [index for index in offsets if not _INVISIBLE.match(word, index)]
    folded = _STRETCHED_END.sub("", fold_text(_INVISIBLE.sub("", word)))
    stem, apostrophe, suffix = folded.rpartition("'")
    if stem:
        if suffix in model.suffixes or _is_misspelt_suffix(
            word[offsets[len(stem)] + 1 :], stem, suffix, model
        ):
            return word[: offsets[len(stem)]]
        folded = suffix  # `O'Neal`, `McDonald's`: only what follows can still be inflected
    start = len(stem + apostrophe) if stem else 0

    if (number := _NUMBER_AND_LETTERS.fullmatch(folded)) and number[2] in model.suffixes:
        return word[: offsets[start + len(number[1])]]
    analysis = next(
        candidate
        for candidate in model.rank_analyses(folded)
        if not (compound and _cuts_compound(candidate, folded, model))
    )
    if not analysis.suffix or _is_usually_undivided(word, folded, analysis, model):
        return word
    base = word[: offsets[start + len(analysis.stem)]]
    return _harden_final_consonant(base, analysis, softened=not folded.startswith(analysis.stem))


def _is_misspelt_suffix(surface_suffix: str, stem: str, suffix: str, model: SuffixModel) -> bool:
    """`Kur'an` takes apostrophes as a whole, which shows that `an` belongs to it."""
    return not suffix or (
        surface_suffix.islower()
        and len(stem) > 1
        and suffix[0] != "s"
        and not model.get_word_counts(stem + suffix)[2]
    )


def _is_usually_undivided(
    word: str, folded: str, analysis: SuffixAnalysis, model: SuffixModel
) -> bool:
    """Writers who capitalize mostly type the apostrophe, so `Merdan` is not `Mer` and a suffix."""
    row = model.lexicon.index.get(folded)
    if row is None or not word.istitle() or len(analysis.suffix) > _MAX_AMBIGUOUS_SUFFIX_LENGTH:
        return False
    with_apostrophe = model.lexicon.get_column("with_apostrophe")[row]
    return model.get_word_counts(folded)[1] > 2 * max(with_apostrophe, 1)


def _cuts_compound(analysis: SuffixAnalysis, word: str, model: SuffixModel) -> bool:
    """Whether the suffix starts with a possessive that is likelier to be part of the name."""
    possessive = _POSSESSIVE.match(analysis.suffix)
    if possessive is None:
        return False
    whole = word[: len(analysis.stem) + possessive.end()]
    bare, capitalized, inflected = model.get_word_counts(analysis.stem)
    is_name_itself = 2 * capitalized > bare or not bare
    return not (is_name_itself and inflected > 5 * model.get_word_counts(whole)[2])


def _harden_final_consonant(base: str, analysis: SuffixAnalysis, *, softened: bool) -> str:
    """`Zonguldağ` gives `Zonguldak`. `c` becomes `ç` only for a writer who types such letters."""
    visible = base.rstrip("\u0306")  # the breve of a decomposed ğ
    last = visible[-1]
    if softened:
        hard = HARDENED[fold_text(last)]
    elif last in "cC" and analysis.suffix[0] in "aeiou" and not base.isascii():
        hard = "ç"
    else:
        return base
    return visible[:-1] + (hard.upper() if last.isupper() else hard)
