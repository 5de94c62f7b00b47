"""MSM2013: an id, a list of `TYPE/name;` without offsets, and the text, separated by tabs."""

import re
from collections.abc import Iterator, Sequence

from ....entity import Entity
from ..options import ReadOptions
from ..record import ConversionLog, Record

# The texts are microposts. The limit bounds the search for their names.
MAX_FIELD_LENGTH = 1000
MSM_ROW = re.compile(
    rf"\d+\t((?:[A-Z]{{1,30}}/[^\t]{{0,{MAX_FIELD_LENGTH}}})?)\t(.{{0,{MAX_FIELD_LENGTH}}})"
)

_LISTED_ENTITY = re.compile(r"([A-Z]+)/(.+?)(?:;(?=[A-Z]+/)|;?\s*$)")
_LEFTOVER_TAG = re.compile(r"\b[BI]-(?:PER|LOC|ORG|MISC)/")


def _find_name(name: str, record: Record) -> tuple[int, int] | None:
    """Find the first unlabelled occurrence, preferably after the previous entity."""
    pattern = r"(?<!\w)" + r"\s*".join(map(re.escape, "".join(name.split()))) + r"(?!\w)"
    previous_end = record.entities[-1].end if record.entities else 0
    spans = [match.span() for match in re.finditer(pattern, record.text, re.I)]
    for span in sorted(spans, key=lambda span: span[0] < previous_end):
        if not any(map(Entity(*span, "").overlaps, record.entities)):
            return span
    return None


def read_msm(lines: Sequence[str], log: ConversionLog, options: ReadOptions) -> Iterator[Record]:
    """Read the format of the MSM2013 challenge.

    lines (Sequence[str]): The file's lines.
    log (ConversionLog): Receives other lines, and names that are not in their text.
    options (ReadOptions): Unused; all readers share one signature.
    YIELDS (Record): One record for each row.
    """
    for number, line in enumerate(lines, start=1):
        if not (row := MSM_ROW.fullmatch(line)):
            if line.strip():
                expected = f"an id, entities and a text of at most {MAX_FIELD_LENGTH} characters"
                log.add_message(number, f"left out {line[:60]!r}: it is not {expected}")
            continue
        text = row[2].strip()
        if text.startswith('"') and text.endswith('"'):
            text = text[1:-1].replace('""', '"')
        record = Record.from_tokens(_LEFTOVER_TAG.sub("", text).split(), [], number)
        for label, name in _LISTED_ENTITY.findall(row[1]):
            if span := _find_name(name, record):
                record.entities.append(Entity(*span, label))
            else:
                log.add_message(number, f"left out the {label} {name!r}, which is not in the text")
        yield record
