"""Teachers label raw text for a student, and add the entities that a labelled corpus misses."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.util import minibatch
from spacy.vocab import Vocab
from tqdm import tqdm

from ..entity import UNANNOTATED, Entity, ScoredEntities
from ..io.corpora.docs import record_to_doc, serialize_docs
from ..io.corpora.formats import read_records
from ..io.corpora.record import ConversionLog, Record, print_log
from ..io.files import list_files, read_lines
from ..io.output import stage_output_file
from ..pipeline.loading import load_pipeline
from ..pipeline.tagging import predict_texts
from ..text.casing import fold_text

_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{4}[.!?])\s+")
_MAX_PASSAGE_LENGTH = 320
_MAX_SENTENCE_LENGTH = 500
_BATCH_SIZE = 2000
_MIN_ACCEPT_CONFIDENCE = 0.38
_MIN_MASK_CONFIDENCE = 0.2
# Texts that hold no name, or only frequent ones, teach little. This share of them is kept.
_PLAIN_TEXT_RATE = 0.25
_FREQUENT_NAME_COUNT = 30


def read_passages(paths: Sequence[Path], encoding: str) -> list[str]:
    """Read raw text, and divide long lines into passages of whole sentences.

    paths (Sequence[Path]): Files or directories with one text a line.
    encoding (str): Their encoding.
    RETURNS (list[str]): The distinct passages.
    """
    passages = []
    for file in list_files(paths):
        for line in read_lines(file, encoding):
            passage = ""
            for part in [line] if len(line) <= _MAX_PASSAGE_LENGTH else _SENTENCE_END.split(line):
                if len(passage) + len(part) >= _MAX_PASSAGE_LENGTH:
                    passages.append(passage)
                    passage = ""
                passage = f"{passage} {part}".strip()
            passages.append(passage)
    return [text for text in dict.fromkeys(passages) if 0 < len(text) <= _MAX_SENTENCE_LENGTH]


def ensemble_predictions(
    teachers: Sequence[Language], texts: Iterable[str]
) -> Iterator[ScoredEntities]:
    """Combine the entities of several pipelines.

    teachers (Sequence[Language]): The pipelines.
    texts (Iterable[str]): The texts.
    YIELDS (ScoredEntities): For each text, disjoint entities with their mean confidence.
    """
    for batch in minibatch(texts, _BATCH_SIZE):
        for predictions in zip(*(predict_texts(nlp, batch) for nlp in teachers), strict=True):
            means: defaultdict[Entity, float] = defaultdict(float)
            for prediction in predictions:
                for entity, confidence in prediction.items():
                    means[entity] += confidence / len(teachers)
            selected: ScoredEntities = {}
            for entity in sorted(means, key=means.__getitem__, reverse=True):
                if not any(map(entity.overlaps, selected)):
                    selected[entity] = means[entity]
            yield dict(sorted(selected.items()))


def label_passages(teachers: Sequence[Language], texts: Sequence[str]) -> Iterator[Record]:
    """Label texts. An entity of low confidence becomes an unannotated range.

    teachers (Sequence[Language]): The pipelines.
    texts (Sequence[str]): The texts.
    YIELDS (Record): A record for each text.
    """
    for text, entities in zip(texts, ensemble_predictions(teachers, texts), strict=True):
        record = Record(text, [], 0)
        for entity, confidence in entities.items():
            if confidence >= _MIN_ACCEPT_CONFIDENCE:
                record.entities.append(entity)
            elif confidence >= _MIN_MASK_CONFIDENCE:
                record.unannotated.append(entity._replace(label=UNANNOTATED))
        yield record


def write_silver_corpus(
    paths: Sequence[Path], teachers: Sequence[str], output: Path, *, word_count: int, encoding: str
) -> None:
    """Label a sample of raw text, the same on every run, and save the informative passages.

    paths (Sequence[Path]): Files or directories with one text a line.
    teachers (Sequence[str]): The names of the pipelines, as `load_pipeline` takes them.
    output (Path): The DocBin to write.
    word_count (int): The approximate size of the sample.
    encoding (str): The encoding of the raw text.
    """
    with stage_output_file(output, kind=".spacy", inputs=[*paths, *teachers]) as file:
        passages, sample = read_passages(paths, encoding), []
        random.Random(0).shuffle(passages)
        while passages and word_count > 0:
            sample.append(passages.pop())
            word_count -= sample[-1].count(" ") + 1
        records = label_passages(list(map(load_pipeline, teachers)), sample)
        progress = tqdm(records, "Labelling", len(sample), unit=" texts", disable=None)
        _write_records(_select_informative(progress), file, ConversionLog(output))


def fill_corpus(
    corpus: Path,
    teachers: Sequence[str],
    output: Path,
    *,
    min_confidence: float,
    excluded_labels: Collection[str],
) -> int:
    """Add confident entities where a corpus has none, and save it.

    corpus (Path): A labelled corpus.
    teachers (Sequence[str]): The names of the pipelines, as `load_pipeline` takes them.
    output (Path): The DocBin to write.
    min_confidence (float): The minimum mean confidence of an added entity.
    excluded_labels (Collection[str]): Labels that are never added.
    RETURNS (int): The number of added entities.
    """
    log, added_count = ConversionLog(corpus), 0
    with stage_output_file(output, kind=".spacy", inputs=[corpus, *teachers]) as file:
        records = read_records(log)
        texts = (record.text for record in records)
        predictions = ensemble_predictions(list(map(load_pipeline, teachers)), texts)
        for record, entities in zip(records, predictions, strict=True):
            for entity, confidence in entities.items():
                is_eligible = confidence >= min_confidence and entity.label not in excluded_labels
                if is_eligible and not any(map(entity.overlaps, record.entities)):
                    record.entities.append(entity)
                    added_count += 1
        _write_records(records, file, log)
    print_log(log)
    return added_count


def _select_informative(records: Iterable[Record]) -> Iterator[Record]:
    rng, name_counts = random.Random(0), Counter[str]()
    for record in records:
        names = [fold_text(record.text[start:end]) for start, end, _ in record.entities]
        has_rare_name = any(name_counts[name] < _FREQUENT_NAME_COUNT for name in names)
        if has_rare_name or rng.random() < _PLAIN_TEXT_RATE:
            name_counts.update(names)
            yield record


def _write_records(records: Iterable[Record], file: Path, log: ConversionLog) -> None:
    vocab = Vocab()
    file.write_bytes(serialize_docs(record_to_doc(vocab, record, log) for record in records))
