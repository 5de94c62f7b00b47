"""How often `base_name` undoes an inflection whose apostrophe was removed."""

from pathlib import Path

import typer

from spacy_turkish_ner.io.corpora.formats import read_records
from spacy_turkish_ner.io.corpora.record import ConversionLog
from spacy_turkish_ner.text.base_names import get_base_name
from spacy_turkish_ner.text.noise import INNER_APOSTROPHE

NAME_TYPES = ("PERSON", "ORG", "LOC", "PRODUCT", "WORK_OF_ART", "EVENT")


def score_base_names(corpus: Path) -> None:
    """CORPUS is a labelled corpus whose texts the lexicon was not counted from."""
    inflected, bare = [], []
    for record in read_records(ConversionLog(corpus)):
        for start, end, label in record.entities:
            name = record.text[start:end]
            stem, *suffixes = INNER_APOSTROPHE.split(name)
            if label in NAME_TYPES and len(suffixes) == 1 and suffixes[0].isalpha():
                inflected.append(get_base_name(stem + suffixes[0], label) == stem)
                bare.append(get_base_name(stem, label) == stem)
    print(
        f"{len(inflected)} names. Apostrophe removed: {sum(inflected) / len(inflected):.1%} right."
    )
    print(f"The same names with no suffix: {sum(bare) / len(bare):.1%} left alone.")


if __name__ == "__main__":
    typer.run(score_base_names)
