"""Reads a user's list of names."""

import re
from pathlib import Path

from ...errors import InputError
from ...io.corpora.labels import normalize_label
from ...io.files import UTF8
from ...io.tables.reading import read_table
from ...io.tables.table import Row
from ...pipeline.name_ruler import NameEntry, NameRuler
from ...text.casing import fold_text

_ALIAS_SEPARATOR = re.compile(r"[;,|\n]")


def read_aliases(path: Path | str, encoding: str = UTF8) -> list[NameEntry]:
    """Read a table with the columns `name`, `label` and, optionally, `aliases`.

    path (Path | str): A CSV, TSV or xlsx file. Aliases are separated by `;`, `,` or `|`.
    encoding (str): The encoding of a text format.
    RETURNS (list[NameEntry]): The rows, for `NameRuler.add_names`. Labels are upper-cased.
    RAISES (InputError): If there is no row, or a row is incomplete or contradicts another.
    """
    ruler = NameRuler()  # Validates each row against the earlier ones.
    try:
        table = read_table(Path(path), columns=["name"], encoding=encoding)
    except InputError as error:
        cause = str(error).removesuffix(" Name the text column with --column.")
        raise InputError(f"{cause} A list of names has the header name,label,aliases.") from None
    for line_number, row in table.rows:
        name, label = _get_cells(row, "name"), normalize_label(_get_cells(row, "label"))
        aliases = filter(None, map(str.strip, _ALIAS_SEPARATOR.split(_get_cells(row, "alias.*"))))
        try:
            if not label:
                raise InputError(f"Expected a `label`, such as ORG, for {name!r}, got none.")
            ruler.add_names([(name, label, list(aliases))])
        except InputError as error:
            raise InputError.from_line(path, line_number, error) from None
    if not ruler.entries:
        raise InputError(f"Expected {path} to list at least one name, got none.")
    return ruler.entries


def _get_cells(row: Row, name_pattern: str) -> str:
    """Join the cells of the columns whose folded names match `name_pattern`."""
    cells = [
        str(cell).strip()
        for name, cell in row.items()
        if cell is not None and re.fullmatch(name_pattern, fold_text(name.strip()))
    ]
    return ";".join(cells)
