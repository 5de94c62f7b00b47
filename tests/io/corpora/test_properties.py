"""Seeded round trips through every format, and fuzzing of the parsers."""

import csv
import io
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_turkish_ner.entity import Entity
from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.io.corpora.docs import serialize_records
from spacy_turkish_ner.io.corpora.formats import read_records
from spacy_turkish_ner.io.corpora.options import FileFormat
from spacy_turkish_ner.io.corpora.record import ConversionLog, Record

NAMES = ["Ayşe", "İzmir'e", "IĞDIR", "Çağ", "2024"]
WORDS = [*NAMES, "o", "O", "😀", "👨‍👩‍👧", '"', ",", ";", "#", "#tag", "\\n", "{", "a,b", "ve"]
LABELS = ["PER", "KİŞİ", "WORK_OF_ART"]
SEPARATORS = [" ", "  ", "\n", "\r\n", "\t", "\u2028"]


@st.composite
def generate_record(draw, separators):
    text, entities = "", []
    for is_entity in [*draw(st.lists(st.booleans(), max_size=5)), True, False, False]:
        text += draw(st.sampled_from(separators)) if text else ""
        start = len(text)
        words = draw(
            st.lists(st.sampled_from(NAMES if is_entity else WORDS), min_size=1, max_size=2)
        )
        text += draw(st.sampled_from(separators)).join(words)
        if is_entity:
            entities.append(Entity(start, len(text), draw(st.sampled_from(LABELS))))
    return Record(text, entities, 0)


def convert_to_utf16(record):
    def count_code_units(offset):
        return len(record.text[:offset].encode("utf-16-le")) // 2

    return [(count_code_units(s), count_code_units(e), label) for s, e, label in record.entities]


def make_regions(record):
    return [
        {"start": start, "end": end, "labels": [label]}
        | {"text": record.text[entity.start : entity.end].replace("\n", "\\n")}
        for (start, end, label), entity in zip(
            convert_to_utf16(record), record.entities, strict=True
        )
    ]


def make_spans(record):
    return [entity._asdict() for entity in record.entities]


def list_tagged_tokens(record):
    offset = 0
    for word in record.text.split(" "):
        entity = next((e for e in record.entities if e.start <= offset < e.end), None)
        yield word, f"{'B' if entity.start == offset else 'I'}-{entity.label}" if entity else "O"
        offset += len(word) + 1


def dump_lines(make_item):
    return lambda records: "\n".join(
        json.dumps(make_item(index, record), ensure_ascii=False)
        for index, record in enumerate(records)
    )


def dump_array(make_item):
    return lambda records: json.dumps([make_item(*pair) for pair in enumerate(records)], indent=1)


def dump_rows(template):
    return lambda records: "\n".join(
        "".join(
            template.format(index=index, word=word, tag=tag) + "\n"
            for index, (word, tag) in enumerate(list_tagged_tokens(record), start=1)
        )
        for record in records
    )


def dump_csv(records):
    writer = csv.writer(file := io.StringIO())
    writer.writerow(["Sentence #", "Word", "Tag"])
    for index, record in enumerate(records):
        writer.writerows([index, *pair] for pair in list_tagged_tokens(record))
    return file.getvalue()


def dump_inline(opening, closing):
    def mark_entities(record):
        text = record.text
        for start, end, label in reversed(record.entities):
            text = text[:start] + opening.format(label) + text[start:end] + closing + text[end:]
        return text

    return lambda records: "\n".join(map(mark_entities, records))


RAW_TEXT_WRITERS = {
    "spans": dump_lines(lambda _, r: {"text": r.text, "spans": make_spans(r)}),
    "doccano": dump_lines(lambda i, r: {"id": i, "text": r.text, "label": convert_to_utf16(r)}),
    "prodigy": dump_lines(
        lambda _, r: {"text": r.text, "spans": make_spans(r), "answer": "accept"}
    ),
    "spacy-pairs": dump_array(lambda _, r: [r.text, {"entities": r.entities}]),
    "label-studio": dump_array(
        lambda _, r: {
            "data": {"metin": r.text},
            "annotations": [{"result": [{"value": region} for region in make_regions(r)]}],
        }
    ),
    "label-studio-min": dump_array(lambda i, r: {"id": i, "text": r.text, "ner": make_regions(r)}),
}
TOKEN_WRITERS = {
    "conll": dump_rows("{word} {tag}"),
    "numbered": dump_rows("{index}\t{word}\t{tag}"),
    "conllu": dump_rows("{index}\t{word}\t_\t_\t_\t_\t0\t_\t_\tNER={tag}"),
    "csv": dump_csv,
    "muc": dump_inline('<b_enamex TYPE="{}">', "<e_enamex>"),
    "brackets": dump_inline("[{} ", " ]"),
    "hugging-face": dump_lines(
        lambda _, r: {"tokens": r.text.split(), "tags": [tag for _, tag in list_tagged_tokens(r)]}
    ),
}
WRITERS = RAW_TEXT_WRITERS | TOKEN_WRITERS


@pytest.mark.parametrize("name", [*WRITERS, "docbin"])
@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_read_records_returns_written_spans(name, data, tmp_path):
    separators = [" "] if name in TOKEN_WRITERS else SEPARATORS
    records = data.draw(st.lists(generate_record(separators), min_size=1, max_size=3))
    log = ConversionLog(tmp_path / ("corpus.spacy" if name == "docbin" else "corpus"))
    content = (
        serialize_records(records, log) if name == "docbin" else WRITERS[name](records).encode()
    )
    log.path.write_bytes(content)
    actual = [(record.text, record.entities) for record in read_records(log)]
    assert (actual, log.messages) == ([(record.text, record.entities) for record in records], [])


FUZZ_VALUES = [None, True, -1, 0, 3, 2**70, 1.5, "", "x", "B-X", [], [[]], [1], {}, {"start": 0}]
FUZZ_STRINGS = [*'\t\n\r ,;"#[]{}<>=|\0²', "O", "B-", "_", "1-2", "\\ud83d", "[PER ", "<e_enamex>"]


def mutate_value(value, rng):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.15:
        return rng.choice(FUZZ_VALUES)
    value = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.15:
        del value[key]
    else:
        value[key] = mutate_value(value[key], rng)
    return value


def mutate_text(text, rng):
    if text[0] in "[{" and rng.random() < 0.8:
        with suppress(ValueError):
            items = json.loads(
                text if text[0] == "[" else f"[{text.strip().replace(chr(10), ',')}]"
            )
            return json.dumps(mutate_value(mutate_value(items, rng), rng))
    for _ in range(rng.randint(1, 6)):
        start = rng.randrange(len(text) + 1)
        text = text[:start] + rng.choice(FUZZ_STRINGS) + text[start + rng.choice([0, 1, 9, 200]) :]
    return text


@pytest.fixture
def convert_within_limits(limit_resources):
    def convert_file(path, **options):
        """Any exception but InputError fails the test."""
        log = ConversionLog(path)
        with limit_resources(), suppress(InputError):
            serialize_records(read_records(log, **options), log)

    return convert_file


def test_read_records_raises_only_input_error_for_mutated_files(
    convert_within_limits, tmp_path, iteration_count=500
):
    rng = random.Random(0)
    record = Record("😀 Ali Can geldi", [Entity(2, 9, "PER")], 0)
    paths = sorted((Path(__file__).parents[2] / "fixtures/corpora").iterdir())
    seeds = [path.read_text("utf-8") for path in paths if path.name != "expected.json"]
    seeds += [write([record] * 2) for write in WRITERS.values()] + ["1\tPER/Ali;\tAli geldi\n"]
    for _ in range(iteration_count):
        (path := tmp_path / "corpus").write_bytes(mutate_text(rng.choice(seeds), rng).encode())
        options = {"file_format": rng.choice(list(FileFormat))} if rng.random() < 0.2 else {}
        convert_within_limits(path, is_prediction=rng.random() < 0.1, **options)


@pytest.mark.parametrize(
    "unit", ["[PER ", '<ENAMEX TYPE="a', "[", '"', "a,", " O", "B-", "\t", "#", "1\tA/", '{"a":']
)
def test_read_records_stays_within_limits_for_repetitive_line(
    convert_within_limits, unit, tmp_path
):
    (path := tmp_path / "corpus").write_text(f"Ali O\n{unit * 20_000} x\n" * 2, "utf-8")
    convert_within_limits(path)
    path.write_text(unit * 20_000, "utf-8")
    convert_within_limits(path)
