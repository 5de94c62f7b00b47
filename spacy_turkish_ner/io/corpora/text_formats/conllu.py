"""CoNLL-U, with entity tags in the MISC column or in an eleventh column."""

import re
from collections.abc import Iterator, Sequence

from ..options import ReadOptions
from ..record import ConversionLog, Record
from ..tags import OUTSIDE_TAGS, TaggedToken, decode_sentences, is_evident_tag
from .rows import split_cells

# ID, then FORM to FEATS, HEAD, DEPREL and DEPS.
CONLLU_ROW = re.compile(r"\d{1,6}([-.]\d{1,6})?\t(?:[^\t]*+\t){5}(?:\d+|_)\t(?:[^\t]*+\t){2}")

_TAG_KEYS = ("ner", "ne", "name")
_MISC_INDEX = 9


def _find_tag(cells: Sequence[str], keys: Sequence[str]) -> str:
    for item in "|".join(cells[_MISC_INDEX:]).split("|"):
        key, separator, value = item.partition("=")
        if key.lower() in keys if separator else is_evident_tag(item):
            return value or item
    return ""


def read_conllu(lines: Sequence[str], log: ConversionLog, options: ReadOptions) -> Iterator[Record]:
    """Read a treebank. A multiword token stays whole, with the first entity tag of its words.

    lines (Sequence[str]): The file's lines.
    log (ConversionLog): Receives invalid tags.
    options (ReadOptions): `label_column` names the key in MISC.
    RETURNS (Iterator[Record]): One record for each sentence.
    """
    keys = [options.label_column.lower()] if options.label_column else _TAG_KEYS
    sentences: list[list[TaggedToken]] = [[]]
    last_word_id = 0  # of the current multiword token
    for number, line in enumerate(lines, start=1):
        if line.startswith(("#", '"#')):
            continue
        if not (cells := split_cells(line, " ")):
            sentences.append([])
            last_word_id = 0
            continue
        if not CONLLU_ROW.match(line) or len(cells) < 2:
            cause = f"expected the 10 tab-separated columns of CoNLL-U, got {line[:60]!r}."
            raise log.make_error(number, cause)
        if "." in cells[0]:  # An empty node is not a part of the text.
            continue
        first_id, _, last_id = cells[0].partition("-")
        tokens, tag = sentences[-1], _find_tag(cells, keys)
        if last_id or int(first_id) > last_word_id:
            tokens.append(TaggedToken(cells[1], tag, number))
            last_word_id = int(last_id or 0)
        elif tokens and tag and tokens[-1].tag in ("", *OUTSIDE_TAGS):
            tokens[-1] = tokens[-1]._replace(tag=tag)
    if not any(token.tag for tokens in sentences for token in tokens):
        raise log.make_error(
            None,
            f"expected entity tags in the MISC column under one of the keys {list(keys)}, got "
            "none. Name the key with --label-column.",
        )
    return decode_sentences(sentences, log, options.tag_names)
