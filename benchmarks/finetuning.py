"""Measures what `finetune` learns, and what it forgets. docs/finetuning.md has the results."""

import random
import re
import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import spacy
import typer
from resources import Resources
from spacy.language import Language
from spacy.vocab import Vocab

import spacy_turkish_ner
from spacy_turkish_ner.entity import Entity
from spacy_turkish_ner.evaluation.example import EvaluationExample, find_overlapping
from spacy_turkish_ner.evaluation.prediction import predict_records
from spacy_turkish_ner.evaluation.scorer import score_entities
from spacy_turkish_ner.io.corpora.docs import record_to_doc, serialize_docs
from spacy_turkish_ner.io.corpora.folds import split_train_dev
from spacy_turkish_ner.io.corpora.formats import read_records
from spacy_turkish_ner.io.corpora.record import ConversionLog, Record
from spacy_turkish_ner.training.finetuning.pipeline import DEV_FOLD_COUNT, finetune_pipeline

WIKINER_SENTENCE_COUNT = 500
WIKINER_LABELS = ("PERSON", "NORP", "TITLE")
SPACY_STEPS = 1200
OPERATOR = "OPERATOR"
OPERATOR_TEXT_COUNTS = (30, 300)
OPERATOR_NAME = re.compile(r"(?i)t[uü]rkcell|vodafone|avea|t[uü]rk ?telekom|ttnet|superonline")
LOG = ConversionLog(Path("benchmark"))


def read_corpus(resources: Resources, name: str) -> list[Record]:
    return read_records(ConversionLog(resources.get_file(name)))


def run_finetuning(name: str, records: list[Record], *, replace: bool = False) -> Language:
    start_time = time.process_time()
    nlp = finetune_pipeline(records, None, LOG, replace=replace).nlp
    print(f"{name} ({time.process_time() - start_time:.0f} CPU seconds):", end=" ")
    return nlp


def relabel_operators(record: Record) -> Record:
    def relabel_entity(entity: Entity) -> Entity:
        is_operator = OPERATOR_NAME.match(record.text, entity.start, entity.end)
        return entity._replace(label=OPERATOR) if is_operator else entity

    return replace(record, entities=list(map(relabel_entity, record.entities)))


def keep_label(record: Record, label: str) -> Record:
    return replace(record, entities=[e for e in record.entities if e.label == label])


def print_social_scores(nlp: Language, records: list[Record], labels: tuple[str, ...]) -> None:
    """The bundled `labels` are scored outside the operators' names, which change type."""

    def select_bundled_types(example: EvaluationExample) -> EvaluationExample:
        operators = [entity for entity in example.reference if entity.label == OPERATOR]
        return example.filter_entities(
            lambda entity: entity.label in labels and not find_overlapping(operators, entity)
        )

    examples = predict_records(nlp, records, LOG)
    bundled_f = score_entities(map(select_bundled_types, examples))["ents_f"]
    operator_f = score_entities(examples)["ents_per_type"][OPERATOR]["f"]
    print(f"ten types {100 * bundled_f:.2f}, {OPERATOR} {100 * operator_f:.1f}", flush=True)


def print_wikiner_scores(nlp: Language, records: list[Record]) -> None:
    scores = score_entities(predict_records(nlp, records, LOG))
    parts = [f"{name} {100 * scores['ents_per_type'][name]['f']:.1f}" for name in WIKINER_LABELS]
    print(f"all types {100 * scores['ents_f']:.1f}", *parts, sep=", ", flush=True)


def train_spacy_peer(records: list[Record], directory: Path) -> Language:
    from peers import train_spacy

    directory.mkdir(parents=True, exist_ok=True)
    paths = directory / "train.spacy", directory / "dev.spacy"
    splits = split_train_dev(records, [record.text for record in records], DEV_FOLD_COUNT)
    for path, split in zip(paths, splits, strict=True):
        path.write_bytes(serialize_docs(record_to_doc(Vocab(), record, LOG) for record in split))
    train_spacy(*paths, directory, SPACY_STEPS)
    return spacy.load(directory / "model-best")


def measure_finetuning(
    data_directory: Path,
    work_directory: Path,
    split: Annotated[
        str, typer.Option(help="`dev` to choose settings, `test` to report.")
    ] = "test",
    peer: Annotated[bool, typer.Option(help="Also train spaCy's `ner` on WikiNER.")] = False,
) -> None:
    """Add a label with 30 and 300 posts, and learn WikiNER's 19 types from 500 sentences."""
    resources = Resources(data_directory, work_directory)
    posts = list(map(relabel_operators, read_corpus(resources, f"social/{split}.jsonl")))
    bundled_nlp = spacy_turkish_ner.load()
    bundled_labels = bundled_nlp.get_pipe("turkish_ner").labels
    print("The bundled model:", end=" ")
    print_social_scores(bundled_nlp, posts, bundled_labels)
    train_posts = map(relabel_operators, read_corpus(resources, "social/train.jsonl"))
    operator_posts = [post for x in train_posts if (post := keep_label(x, OPERATOR)).entities]
    for count in OPERATOR_TEXT_COUNTS:
        nlp = run_finetuning(f"{count} posts", random.Random(0).sample(operator_posts, count))
        print_social_scores(nlp, posts, bundled_labels)

    sentences = random.Random(0).sample(
        read_corpus(resources, "open/wikiner-train.conll"), WIKINER_SENTENCE_COUNT
    )
    test_sentences = read_corpus(resources, f"open/wikiner-{split}.conll")
    print_wikiner_scores(run_finetuning("WikiNER", sentences), test_sentences)
    nlp = run_finetuning("WikiNER, --replace", sentences, replace=True)
    print_wikiner_scores(nlp, test_sentences)
    if peer:
        nlp = train_spacy_peer(sentences, work_directory / "finetuning")
        print("WikiNER, spaCy's ner:", end=" ")
        print_wikiner_scores(nlp, test_sentences)


if __name__ == "__main__":
    typer.run(measure_finetuning)
