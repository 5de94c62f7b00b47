import json
from itertools import chain, islice, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.io import json_values
from spacy_turkish_ner.io.json_values import parse_json_values

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | st.text('aş😀"\\\n]'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
    max_leaves=6,
)


def parse_text(text):
    return list(parse_json_values(text.splitlines(keepends=True), "a.json"))


@settings(max_examples=50)
@given(st.lists(VALUES, max_size=4), st.integers(1, 30), st.sampled_from([None, 2]))
def test_parse_json_values_agrees_with_json_for_any_chunk_size(items, chunk_size, indent):
    text = json.dumps(items, indent=indent)
    chunks = (text[start : start + chunk_size] for start in range(0, len(text), chunk_size))
    assert [item.value for item in parse_json_values(chunks, "a.json")] == items


def test_parse_json_values_gives_line_and_item_number():
    values = parse_text('{"a": NaN}\n\n[\n 1,\n {\n }\n]\n2')
    assert values == [(1, None, {"a": None}), (4, 1, 1), (5, 2, {}), (8, None, 2)]


def test_parse_json_values_streams_endless_array():
    values = parse_json_values(chain("[", repeat('{"a": 1},')), "a.json")
    assert [item.item_number for item in islice(values, 3)] == [1, 2, 3]


def test_parse_json_values_rejects_endless_value(monkeypatch):
    monkeypatch.setattr(json_values, "MAX_VALUE_LENGTH", 1000)
    with pytest.raises(InputError, match="line 1: expected a JSON value to end within"):
        list(parse_json_values(chain(['{"a": "'], repeat("b" * 10)), "a.json"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{}\n{"a": \n{}\n{}\n', "line 2: invalid JSON: Expecting ',' delimiter on line 4"),
        ("[{},\n{oops}]", "line 2: item 2: invalid JSON"),
        ("[{}", "expected ',' or ']', got the end of the input"),
        ('{"a": "\\ud83d"}', "half of an emoji"),
        ('{"a":' * 101 + "1" + "}" * 101, "at most 100 levels"),
        ("[" * 100_000, "at most 100 levels"),
        ("1" * 5000, "invalid JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_parse_json_values_names_position_and_cause_for_invalid_input(text, message):
    with pytest.raises(InputError, match=message):
        parse_text(text)
