"""How much redaction removes, and how much else it keeps.

A span is removed if none of its letters and digits is left, an apostrophe suffix aside. Another
word is kept if none of its characters is removed.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer
from spacy.language import Language

from spacy_turkish_ner.entity import Entity
from spacy_turkish_ner.io.corpora.formats import read_records
from spacy_turkish_ner.io.corpora.record import ConversionLog, Record
from spacy_turkish_ner.pipeline.loading import BUNDLED, load_pipeline
from spacy_turkish_ner.processing.redaction.redactor import (
    DEFAULT_THRESHOLD,
    RedactionRecord,
    Redactor,
)
from spacy_turkish_ner.text.base_names import PERSON_LABELS
from spacy_turkish_ner.text.identifiers.finder import IDENTIFIER_LABELS

PRIVATE_DIRECTORY = Path(__file__).parent / "data"
LABELS_BY_CODE = {
    "P": "PERSON",
    "ID": "NATIONAL_ID",
    "TAX": "TAX_ID",
    "TEL": "PHONE",
    "MAIL": "EMAIL",
    "AT": "HANDLE",
    "ADR": "ADDRESS",
}
MARKUP = re.compile(r"\{(\w+)\|([^}]*)\}")
WORD = re.compile(r"([^\W_]+)(?:['’][^\W_]+)*")
KEPT = "other words kept"
THRESHOLDS = (0.3, 0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002)
# The lowest threshold is chosen that keeps this share of the other words of every dev set.
# The target is 95%, and a point is left as a margin.
MIN_KEPT_SHARE = 0.96

# Maps texts to the removed character ranges of each.
System = Callable[[Sequence[str]], Iterable[Iterable[Sequence]]]
Model = Annotated[str, typer.Option(help="A pipeline's name or directory.")]
DataDirectory = Annotated[Path, typer.Argument(help="Holds social/, documents/ and the others.")]
app = typer.Typer(help=__doc__, add_completion=False)


def read_private_documents(split: str) -> list[Record]:
    """Read the inline markup that data/README.md describes."""
    content = (PRIVATE_DIRECTORY / f"private-{split}.txt").read_text("utf-8")
    records = []
    for document in re.split(r"(?m)^=== \w+\n", content)[1:]:
        text, *pieces = MARKUP.split(document)
        entities = []
        for code, value, tail in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            label = LABELS_BY_CODE.get(code, code)
            entities.append(Entity(len(text), len(text) + len(value), label))
            text += value + tail
        records.append(Record(text, entities, len(records) + 1))
    return records


def read_people(path: Path) -> list[Record]:
    """Read a corpus, keeping only its people."""
    records = read_records(ConversionLog(path))
    for record in records:
        record.entities = [
            entity._replace(label="PERSON")
            for entity in record.entities
            if entity.label in PERSON_LABELS
        ]
    return records


def create_redactor(nlp: Language, labels: str, threshold: float = DEFAULT_THRESHOLD) -> System:
    redactor = Redactor(nlp, labels, threshold=threshold)
    return lambda texts: (
        result.texts[0]
        for result in redactor.redact_records(RedactionRecord([text]) for text in texts)
    )


def create_presidio(nlp: Language) -> System:
    """Use Presidio's recognizers. It has no Turkish model, so `nlp` supplies the names."""
    # Or its e-mail recognizer downloads the public suffix list.
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer import predefined_recognizers as recognizers

    from spacy_turkish_ner.presidio import TurkishNlpEngine

    engine = AnalyzerEngine(nlp_engine=TurkishNlpEngine(nlp), supported_languages=["tr"])
    for recognizer in (
        recognizers.TrNationalIdRecognizer(),
        recognizers.TrLicensePlateRecognizer(),
        recognizers.CreditCardRecognizer(supported_language="tr"),
        recognizers.PhoneRecognizer(supported_language="tr", supported_regions=["TR"]),
    ):
        engine.registry.add_recognizer(recognizer)
    entity_types = set(engine.get_supported_entities("tr"))
    entity_types -= {"LOCATION", "ORGANIZATION", "DATE_TIME", "NRP"}
    return lambda texts: (
        [(result.start, result.end) for result in engine.analyze(text, "tr", list(entity_types))]
        for text in texts
    )


def score_system(system: System, records: Sequence[Record]) -> dict[str, tuple[float, int]]:
    """Compute the share and the total of removed spans for each label, and of kept words."""
    correct_counts: Counter[str] = Counter()
    total_counts: Counter[str] = Counter()
    for record, ranges in zip(records, system([record.text for record in records]), strict=True):
        removed = {offset for start, end, *_ in ranges for offset in range(start, end)}
        personal = {offset for start, end, _ in record.entities for offset in range(start, end)}
        for start, end, label in record.entities:
            words = WORD.finditer(record.text, start, end)
            correct_counts[label] += all(removed.issuperset(range(*word.span(1))) for word in words)
            total_counts[label] += 1
        for word in WORD.finditer(record.text):
            if personal.isdisjoint(range(*word.span())):
                correct_counts[KEPT] += removed.isdisjoint(range(*word.span()))
                total_counts[KEPT] += 1
    return {key: (correct_counts[key] / total, total) for key, total in total_counts.items()}


def print_row(*cells: object) -> None:
    texts = (f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|")


@app.command("private")
def score_private_documents(model: Model = BUNDLED, split: str = "test") -> None:
    """Score `--redact personal` and Presidio on the private documents."""
    nlp, records = load_pipeline(model, mentions=True), read_private_documents(split)
    scores = score_system(create_redactor(nlp, "personal"), records)
    peer_scores = score_system(create_presidio(nlp), records)
    print_row("", "Count", "`--redact personal`", "Presidio")
    for key in ("PERSON", *IDENTIFIER_LABELS, KEPT):
        share, total = scores[key]
        print_row(key, f"{total:,}", share, peer_scores[key][0])


@app.command("corpora")
def score_corpora(data_directory: DataDirectory, model: Model = BUNDLED) -> None:
    """Score `--redact PERSON` on the social, documents and Milliyet test sets."""
    system = create_redactor(load_pipeline(model, mentions=True), "PERSON")
    print_row("Test set", "People", "Removed", "Other words kept")
    for name in ("social/test.jsonl", "documents/test.jsonl", "research/milliyet-test.txt"):
        scores = score_system(system, read_people(data_directory / name))
        print_row(name, f"{scores['PERSON'][1]:,}", scores["PERSON"][0], scores[KEPT][0])


@app.command("tune")
def choose_threshold(data_directory: DataDirectory, model: Model = BUNDLED) -> None:
    """Choose the marginal threshold on the dev sets."""
    nlp = load_pipeline(model, mentions=True)
    dev_sets = {"private": ("personal", read_private_documents("dev"))}
    for name in ("social", "documents", "written"):
        dev_sets[name] = ("PERSON", read_people(data_directory / name / "dev.jsonl"))
    print_row("Threshold", *(f"{name}: removed | kept" for name in dev_sets))
    best_threshold = THRESHOLDS[0]
    for threshold in THRESHOLDS:
        shares = []
        for labels, records in dev_sets.values():
            scores = score_system(create_redactor(nlp, labels, threshold), records)
            shares += [scores["PERSON"][0], scores[KEPT][0]]
        print_row(str(threshold), *shares)
        if min(shares[1::2]) >= MIN_KEPT_SHARE:
            best_threshold = threshold
    print(f"Chosen: {best_threshold}. DEFAULT_THRESHOLD is {DEFAULT_THRESHOLD}.")


if __name__ == "__main__":
    app()
