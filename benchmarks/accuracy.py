"""The model card's scores: each system on each test set, from raw text."""

import json
import textwrap
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import peers  # noqa: F401  (registers the peer's vectors)
import spacy
import typer
from resources import ROOT, Resources

from spacy_turkish_ner.entity import Entity
from spacy_turkish_ner.evaluation.prediction import predict_records, strip_orthography
from spacy_turkish_ner.evaluation.summary import summarize_scores
from spacy_turkish_ner.io.corpora.formats import read_records
from spacy_turkish_ner.io.corpora.labels import parse_label_map, rename_labels
from spacy_turkish_ner.io.corpora.record import ConversionLog, Record
from spacy_turkish_ner.pipeline.loading import BUNDLED, load_pipeline
from spacy_turkish_ner.pipeline.lookup import find_recognizer
from spacy_turkish_ner.pipeline.tagging import predict_texts

ON_DEFAULT_TOKENS = "add_pipe"
ARTICLE_SENTENCES = 20
WRAP_WIDTH = 80
BUNDLED_LABELS = "PERSON ORG LOC DATE TIME MONEY PERCENT PRODUCT WORK_OF_ART EVENT"

app = typer.Typer()


def load_model(name: str) -> spacy.Language:
    if name != ON_DEFAULT_TOKENS:
        return load_pipeline(name)
    nlp = spacy.blank("tr")
    nlp.add_pipe("turkish_ner")
    return nlp


def read_corpus(path: Path) -> list[Record]:
    log = ConversionLog(path)
    records = read_records(log)
    rename_labels(records, parse_label_map("social"))
    return records


def join_sentences(records: list[Record]) -> list[Record]:
    """Consecutive sentences of a news corpus as articles of one line."""
    articles = []
    for first in range(0, len(records), ARTICLE_SENTENCES):
        article = Record("", [], first)
        for record in records[first : first + ARTICLE_SENTENCES]:
            offset = len(article.text)
            article.entities += [
                Entity(a + offset, b + offset, label) for a, b, label in record.entities
            ]
            article.text += record.text + (" " if record.text.endswith(".") else ". ")
        articles.append(article)
    return articles


def wrap_articles(nlp: spacy.Language, articles: list[Record]) -> list[Record]:
    """The wrapped texts, labelled with the pipeline's own result on the unwrapped ones."""
    options = {"break_long_words": False, "break_on_hyphens": False}
    predictions = predict_texts(nlp, [article.text for article in articles])
    return [
        replace(one, text=textwrap.fill(one.text, WRAP_WIDTH, **options), entities=list(entities))
        for one, entities in zip(articles, predictions, strict=True)
    ]


def print_scores(title: str, nlp: spacy.Language, records: list[Record]) -> None:
    labels = {entity.label for record in records for entity in record.entities}
    labels &= set(BUNDLED_LABELS.split())
    scores = summarize_scores(predict_records(nlp, records, ConversionLog(Path(title)), labels))
    parts = {**scores["ents_per_domain"], **scores.get("hashtags", {}), **scores["ents_per_type"]}
    print(
        f"{title}: F1 {100 * scores['ents_f']:.2f}",
        f"(P {100 * scores['ents_p']:.1f}, R {100 * scores['ents_r']:.1f}),",
        f"calibration error {scores['calibration_error']:.3f};",
        ", ".join(f"{part} {100 * row['f']:.1f}" for part, row in parts.items()),
        flush=True,
    )


def print_hard_cases(title: str, nlp: spacy.Language) -> None:
    lines = (ROOT / "benchmarks/data/hard_cases.jsonl").read_text("utf-8").splitlines()
    cases = list(map(json.loads, lines))
    correct_count = sum(
        [[span.text, span.label_] for span in nlp(case["text"]).ents] == case["expected"]
        for case in cases
    )
    print(f"{title}: {correct_count} of {len(cases)} wholly right", flush=True)


@app.command("test")
def score_test_sets(
    data_directory: Path,
    work_directory: Path,
    models: Annotated[
        list[str] | None, typer.Argument(help="By default ours and the peer.")
    ] = None,
) -> None:
    resources = Resources(data_directory, work_directory)
    test_sets = {
        name: read_corpus(resources.get_file(f"{name}/test.jsonl"))
        for name in ("social", "documents")
    }
    test_sets["social, stripped"] = list(map(strip_orthography, test_sets["social"]))
    for name in ("milliyet-test", "nakba-test", "itu-trimmed", "wikiner-test"):
        test_sets[name] = read_corpus(resources.get_corpus(name))
    articles = test_sets["milliyet articles"] = join_sentences(test_sets["milliyet-test"])
    peer = work_directory / "peers/accuracy/model-best"
    for model in models or (BUNDLED, ON_DEFAULT_TOKENS, str(peer)):
        nlp = load_model(model)
        for name, records in {**test_sets, "wrapped": wrap_articles(nlp, articles)}.items():
            print_scores(f"{model} on {name}", nlp, records)
        print_hard_cases(f"{model} on the hard cases", nlp)


@app.command("mention-bonus")
def compare_mention_bonuses(data_directory: Path, work_directory: Path) -> None:
    """Score each `mention_bonus` on the dev sets, and on articles from Milliyet's training file."""
    resources, nlp = Resources(data_directory, work_directory), load_model(BUNDLED)
    paths = [resources.get_file(f"{name}/dev.jsonl") for name in ("social", "documents", "written")]
    dev_records = [record for path in paths for record in read_corpus(path)]
    sentences = read_corpus(resources.get_file("research/milliyet-train.txt"))
    articles = join_sentences(sentences[: 400 * ARTICLE_SENTENCES])
    for bonus in (0, 1, 2, 3, 4, 6):
        find_recognizer(nlp).mention_bonus = bonus
        print_scores(f"{bonus} on dev", nlp, dev_records)
        print_scores(f"{bonus} on articles", nlp, articles)


if __name__ == "__main__":
    app()
