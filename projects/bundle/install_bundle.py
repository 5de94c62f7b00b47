"""Copies a saved archive into the package."""

import shutil
from enum import StrEnum
from pathlib import Path

import typer

from spacy_turkish_ner.archive import ARRAYS_FILE, META_FILE, PRETRAINED_DIRECTORY

MAX_BYTES = 60_000_000


class Part(StrEnum):
    LEXICON = "lexicon"
    SUFFIXES = "suffixes"
    RECOGNIZER = "turkish_ner"


def install_part(part: Part, source_directory: Path) -> None:
    directories = {one: PRETRAINED_DIRECTORY / one for one in Part} | {part: source_directory}
    files = [file for directory in directories.values() for file in directory.glob("*")]
    if (size := sum(file.stat().st_size for file in files)) > MAX_BYTES:
        raise SystemExit(f"Expected a bundle of at most {MAX_BYTES:,} bytes, got {size:,}.")
    (PRETRAINED_DIRECTORY / part).mkdir(exist_ok=True)
    for name in (META_FILE, ARRAYS_FILE):
        shutil.copyfile(source_directory / name, PRETRAINED_DIRECTORY / part / name)
    print(f"Installed {part}. The bundle takes {size / 1e6:.1f} MB.")


if __name__ == "__main__":
    typer.run(install_part)
