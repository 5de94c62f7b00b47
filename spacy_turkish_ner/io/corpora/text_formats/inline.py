"""One sentence a line, with entities marked inside it: MUC tags or `[PER Ali ]` brackets."""

import re
from collections.abc import Iterator, Sequence

from ....entity import Entity
from ....text.casing import APOSTROPHES
from ..options import ReadOptions
from ..record import ConversionLog, Record

_MUC_KIND = "(?:enamex|timex|numex)"
MUC_TAG = re.compile(
    rf"""<(?:b_)?{_MUC_KIND}\s++TYPE\s*+=\s*+["'“]*+"""
    rf"""(?P<label>\w[\w -]*+(?=["'”])|\w++)[^<>]*+>|<(?:e_|/){_MUC_KIND}>""",
    re.I,
)
BRACKET = re.compile(r"\[(?P<label>[A-ZÇĞİÖŞÜ][A-ZÇĞİÖŞÜ_]++)\s|\]")

_DETACHED_SUFFIX = re.compile(rf"[{APOSTROPHES}](?!s$)[^\W\d_]+")


def _append_tokens(tokens: list[str], text: str) -> None:
    """These corpora write `Almanya 'nın` for `Almanya'nın`."""
    for token in text.split():
        if tokens and tokens[-1][-1].isalnum() and _DETACHED_SUFFIX.fullmatch(token):
            tokens[-1] += token
        else:
            tokens.append(token)


def read_inline(
    lines: Sequence[str], log: ConversionLog, options: ReadOptions, *, marker: re.Pattern[str]
) -> Iterator[Record]:
    """Read inline markup.

    lines (Sequence[str]): The file's lines.
    log (ConversionLog): Receives unbalanced markers.
    options (ReadOptions): Unused; all readers share one signature.
    marker (re.Pattern[str]): MUC_TAG or BRACKET. The group `label` matches in opening markers.
    YIELDS (Record): One record for each non-empty line.
    """
    for number, line in enumerate(lines, start=1):
        tokens: list[str] = []
        spans: list[Entity] = []
        open_spans: list[tuple[int, str]] = []
        offset = 0
        for match in marker.finditer(line):
            if match[0] == "]" and not open_spans:
                continue  # A literal bracket.
            _append_tokens(tokens, line[offset : match.start()])
            offset = match.end()
            if match["label"]:
                open_spans.append((len(tokens), match["label"]))
            elif open_spans:
                start, label = open_spans.pop()
                spans.append(Entity(start, len(tokens), label))
            else:
                log.add_message(number, f"left out {match[0]}, which closes nothing")
        _append_tokens(tokens, line[offset:])
        for _, label in open_spans:
            log.add_message(number, f"left out a {label} that is never closed")
        if tokens:
            yield Record.from_tokens(tokens, spans, number)
