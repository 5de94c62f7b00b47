import json
import re

import pytest

from spacy_turkish_ner.errors import InputError

TEXT = "😀😀 Ali Can Van'a gitti"
EXPECTED = "😀 😀 Ali/B-PER Can/I-PER Van'a/B-LOC gitti"
TRIPLES = [[3, 10, "PER"], [11, 16, "LOC"]]
UTF16_TRIPLES = [[5, 12, "PER"], [13, 18, "LOC"]]
SPANS = [{"start": start, "end": end, "label": label} for start, end, label in TRIPLES]
QUOTED_SPANS = [{**span, "text": TEXT[span["start"] : span["end"]]} for span in SPANS]
MODEL_SPANS = [{"start": 17, "end": 22, "label": "ORG", "text": "gitti", "confidence": 0.5}]
DOCCANO_SPANS = [{"start_offset": s, "end_offset": e, "label": x} for s, e, x in UTF16_TRIPLES]
REGIONS = [
    {"start": start, "end": end, "text": span["text"], "labels": [label]}
    for (start, end, label), span in zip(UTF16_TRIPLES, QUOTED_SPANS, strict=True)
]
ANNOTATION = {"result": [{"from_name": "ner", "value": region} for region in REGIONS]}
EMPTY_ANNOTATION = {"result": []}
MIN_FIELDS = {"id": 1, "annotator": 1, "annotation_id": 1, "lead_time": 2.0}
BINARY = {"text": TEXT, "_input_hash": 1, "_view_id": "ner", "answer": "accept"}
MANUAL = {**BINARY, "_view_id": "ner_manual"}


def dump_lines(*items):
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items)


def make_task(*annotations, key="annotations", data=None):
    return {"data": data or {"body": TEXT, "user": "ali"}, key: list(annotations)}


FILES = {
    "spans": [{"text": TEXT, "spans": SPANS}],
    "spans-beside-other-text": [{"text": "başka", "metin": TEXT, "spans": QUOTED_SPANS}],
    "spans-beside-class-labels": [{"text": TEXT, "labels": ["spor"], "spans": SPANS}],
    "spans-with-unannotated-text": [{"text": "Ece"}, {"text": TEXT, "entities": TRIPLES}],
    "doccano": [{"text": TEXT, "label": UTF16_TRIPLES}],
    "doccano-imported-offsets": [{"text": TEXT, "label": TRIPLES}],
    "doccano-data-key": [{"id": 1, "data": TEXT, "label": UTF16_TRIPLES}],
    "doccano-labels-key": [{"text": TEXT, "labels": UTF16_TRIPLES, "annotation_approver": None}],
    "doccano-relations-after-tag": [
        {"text": TEXT, "spans": MODEL_SPANS, "entities": DOCCANO_SPANS, "relations": []}
    ],
    "doccano-two-users": [
        {
            "text": TEXT,
            "annotations": [{"start_offset": 19, "end_offset": 24, "label": "ORG", "user": 1}]
            + [{**span, "user": 2} for span in DOCCANO_SPANS],
        }
    ],
    "label-studio": [[make_task(EMPTY_ANNOTATION, ANNOTATION), make_task()]],
    "label-studio-cancelled": [[make_task(ANNOTATION, {"result": [], "was_cancelled": True})]],
    "label-studio-completions": [[make_task(ANNOTATION, key="completions")]],
    "label-studio-newest": [
        [
            make_task(
                {**ANNOTATION, "updated_at": "2026-02"}, {"result": [], "updated_at": "2026-01"}
            )
        ]
    ],
    "label-studio-unreviewed-prediction": [
        [make_task(ANNOTATION), make_task(ANNOTATION, key="predictions")]
    ],
    "label-studio-min-after-tag": [
        [{"metin": TEXT, "kim": "ali", "spans": MODEL_SPANS, "varlik": REGIONS, **MIN_FIELDS}]
    ],
    "prodigy-one-label-a-pass": [{**MANUAL, "spans": SPANS[:1]}, {**MANUAL, "spans": SPANS[1:]}],
    "prodigy-two-sessions": [
        {**MANUAL, "spans": MODEL_SPANS, "_session_id": "a"},
        {**MANUAL, "spans": SPANS, "_session_id": "b"},
        {**MANUAL, "text": "Ece", "_input_hash": 2, "answer": "ignore"},
    ],
    "spacy-pair-a-line": [[TEXT, {"entities": TRIPLES}]],
    "ner-annotator": [{"classes": [], "annotations": [[TEXT, {"entities": UTF16_TRIPLES}], None]}],
}


@pytest.mark.parametrize("name", FILES)
def test_read_records_gives_same_doc_for_each_exporter(name, read_corpus, format_docs):
    assert format_docs(read_corpus(dump_lines(*FILES[name]))[0]) == [EXPECTED]


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (
            [{**BINARY, "spans": SPANS[:1]}, {**BINARY, "spans": SPANS[1:], "answer": "reject"}],
            "😀/? 😀/? Ali/B-PER Can/I-PER Van'a/? gitti/?",
        ),
        (
            [[make_task({"result": [{"value": {**REGIONS[0], "labels": []}}]})]],
            "😀 😀 Ali/? Can/? Van'a gitti",
        ),
        ([{"tokens": ["a", " ", "b", "c"], "tags": ["O", "O", None, "B-X"]}], "a b/? c/B-X"),
    ],
)
def test_read_records_marks_unannotated_tokens(items, expected, read_corpus, format_docs):
    assert format_docs(read_corpus(dump_lines(*items))[0]) == [expected]


@pytest.mark.parametrize(
    "item",
    [
        {**MANUAL},
        {"text": TEXT, **MIN_FIELDS},
        make_task(EMPTY_ANNOTATION, data={"text": TEXT}),
        {"id": 1, "text": TEXT, "spans": MODEL_SPANS, "label": []},
    ],
)
def test_read_records_keeps_text_annotated_with_no_entity(item, read_corpus, format_docs):
    assert format_docs(read_corpus(dump_lines(item))[0]) == ["😀 😀 Ali Can Van'a gitti"]


@pytest.mark.parametrize(
    ("empty_count", "file_format", "text_count"), [(1, None, 6), (20, None, 5), (20, "spans", 25)]
)
def test_read_doccano_drops_long_final_run_without_spans(
    empty_count, file_format, text_count, read_corpus
):
    labels = [TRIPLES, TRIPLES, [], TRIPLES, TRIPLES] + [[]] * empty_count
    rows = [{"id": i, "text": TEXT, "label": x, "Comments": []} for i, x in enumerate(labels)]
    docs, messages = read_corpus(dump_lines(*rows), file_format=file_format)
    assert (len(docs), "seem unannotated" in messages) == (text_count, text_count < len(rows))


@pytest.mark.parametrize(
    ("item", "message", "options"),
    [
        (
            {"text": TEXT, "spans": MODEL_SPANS, "entities": SPANS},
            "one field of spans.*--label-column",
            {"label_column": "entities"},
        ),
        (
            {**MANUAL, "spans": MODEL_SPANS, "label": UTF16_TRIPLES, "Comments": []},
            "doccano and prodigy.*--format",
            {"file_format": "doccano"},
        ),
        ({"a": "x", "b": TEXT, "spans": SPANS}, "--column", {"text_column": "b"}),
        (
            {"text": TEXT, "spans": [[3, 10, 7], [11, 16, 9]]},
            "--tag-names 7=NAME",
            {"tag_names": "7=PER,9=LOC"},
        ),
        (
            {"tokens": ["😀", "😀", "Ali", "Can", "Van'a", "gitti"], "tags": [0, 0, 1, 2, 3, 0]},
            "--tag-names",
            {"tag_names": "O,B-PER,I-PER,B-LOC"},
        ),
    ],
)
def test_read_records_names_option_that_settles_ambiguity(
    item, message, options, read_corpus, format_docs
):
    with pytest.raises(InputError, match=message):
        read_corpus(dump_lines(item))
    assert format_docs(read_corpus(dump_lines(item), **options)[0]) == [EXPECTED]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "Ali", "spans": [[0, 9, "PER"]]}', "line 1: left out the PER at 0:9"),
        ('[{"text": "Ali Can", "spans": [[0, 7, "A"], [4, 7, "B"]]}]', "item 1: .*'Can', which ov"),
        (dump_lines({**BINARY, "text": "", "spans": SPANS}), "empty or outside the text"),
        ('{"text": "Alican", "spans": [[0, 3, "PER"]]}', "cut the token 'Alican'"),
        ('{"text": "a", "spans": []}\n{"text": "b", "answer": "reject"}', "line 2: left out a"),
        (dump_lines({"text": "Ece Nur", "spans": MODEL_SPANS}), "'gitti', which is not at its"),
        (dump_lines(make_task(ANNOTATION, ANNOTATION)), "newest of 2 annotations"),
        (dump_lines(make_task(ANNOTATION, key="predictions")), "its predictions are read"),
    ],
)
def test_read_records_logs_what_it_leaves_out(content, message, read_corpus):
    assert re.search(message, read_corpus(content)[1])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a", "spans": []}\n{"text": ', "line 2: invalid JSON"),
        ('{"text": "a"}', "has no labels"),
        ('{"text": 5, "spans": []}', "line 1: expected `text` to be a string, got 5"),
        ('{"text": "a", "spans": [[0.5, 1, "A"]]}', "integer start and end"),
        ('{"tokens": ["a", "b"], "ner_tags": ["O"]}', "expected 2 `ner_tags`.*got 1"),
        (dump_lines([make_task(), make_task()]), "nobody annotated"),
    ],
)
def test_read_records_names_cause_for_unreadable_file(content, message, read_corpus):
    with pytest.raises(InputError, match=message):
        read_corpus(content)
