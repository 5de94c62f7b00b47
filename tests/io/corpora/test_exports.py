"""The sample exports in fixtures/corpora, as given and as Windows saves them."""

import json
from pathlib import Path

import pytest

DIRECTORY = Path(__file__).parents[2] / "fixtures/corpora"
EXPECTED = json.loads((DIRECTORY / "expected.json").read_text("utf-8"))
TRANSFORMS = {
    "unchanged": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank-lines-around": lambda text: f"\n\n{text}\n\n",
}


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize("name", EXPECTED)
def test_read_records_gives_expected_entities_for_export(name, transform, read_corpus):
    docs, _ = read_corpus(TRANSFORMS[transform]((DIRECTORY / name).read_text("utf-8")))
    entities = [[[span.text, span.label_] for span in doc.ents] for doc in docs]
    assert entities == EXPECTED[name]["entities"]
