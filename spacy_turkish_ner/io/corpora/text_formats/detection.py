"""Chooses the reader for a corpus that is not JSON."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ..options import FileFormat, ReadOptions
from ..record import ConversionLog, Record
from .conll import read_conll
from .conllu import CONLLU_ROW, read_conllu
from .inline import BRACKET, MUC_TAG, read_inline
from .msm import MSM_ROW, read_msm

TEXT_READERS: dict[
    FileFormat, Callable[[Sequence[str], ConversionLog, ReadOptions], Iterable[Record]]
] = {
    FileFormat.CONLL: read_conll,
    FileFormat.CONLLU: read_conllu,
    FileFormat.MUC: partial(read_inline, marker=MUC_TAG),
    FileFormat.BRACKETS: partial(read_inline, marker=BRACKET),
    FileFormat.MSM: read_msm,
}

_FINAL_TAG = re.compile(r'[\s,;|]"?(?:O|[BIESLU][-_][\w-]++)"?$')
# Raw posts hold an occasional `[SON DAKİKA ...]`.
_MIN_BRACKETED_LINE_SHARE = 0.1


def _has_label(marker: re.Pattern[str], line: str) -> bool:
    return any(match["label"] for match in marker.finditer(line))


def _ends_with_tag(line: str) -> bool:
    return bool(_FINAL_TAG.search(line.rstrip(" \t,;")))


def detect_text_format(lines: Sequence[str], log: ConversionLog) -> FileFormat:
    """Find the format that most lines fit. InputError is raised if two formats fit.

    lines (Sequence[str]): The file's lines.
    log (ConversionLog): The file's log.
    RETURNS (FileFormat): A key of TEXT_READERS. CONLL is the default, and its reader checks it.
    """
    lines = [line for line in lines if line.strip(" \t,;")]
    rows = [line for line in lines if not line.startswith("#")]
    if 2 * sum(map(bool, map(CONLLU_ROW.match, rows))) > len(rows):
        return FileFormat.CONLLU
    msm_rows = list(filter(None, map(MSM_ROW.fullmatch, rows)))
    if 2 * len(msm_rows) > len(rows) and 10 * sum(bool(r[1]) for r in msm_rows) > len(msm_rows):
        return FileFormat.MSM
    muc_count = sum(_has_label(MUC_TAG, line) for line in lines if "<" in line)
    bracket_count = sum(_has_label(BRACKET, line) for line in lines if "]" in line)
    marked_count = muc_count + bracket_count
    # A token table may hold leftover markup.
    if not marked_count or sum(map(_ends_with_tag, rows)) > max(marked_count, len(rows) // 3):
        return FileFormat.CONLL
    if muc_count >= bracket_count:
        return FileFormat.MUC
    if muc_count:
        raise log.make_error(
            None,
            f"expected one kind of markup, got {muc_count} lines with MUC tags and {bracket_count} "
            "with brackets. Choose with --format muc or --format brackets.",
        )
    is_bracketed = bracket_count >= _MIN_BRACKETED_LINE_SHARE * len(lines)
    return FileFormat.BRACKETS if is_bracketed else FileFormat.CONLL
