import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_turkish_ner.pipeline.extensions import get_scored_entities
from spacy_turkish_ner.pipeline.tagging import find_name_ranges, predict_texts

PIECES = [
    "Ali",
    "izmire",
    " ",
    "\n",
    "#",
    "@",
    "'",
    "Van",
    "_",
    "\\n",
    "&amp;",
    "👍🏿",
    "50 tl",
    ".",
]


@given(texts=st.lists(st.lists(st.sampled_from(PIECES)).map("".join), max_size=4))
def test_predict_texts_equals_pipe(nlp, texts):
    assert list(predict_texts(nlp, texts)) == list(map(get_scored_entities, nlp.pipe(texts)))


def test_predict_texts_adds_no_lexeme(nlp):
    size = len(nlp.vocab)
    assert next(predict_texts(nlp, ["görülmemişlerden Ankara'ya"]))
    assert len(nlp.vocab) == size


def test_predict_texts_reads_spans_key():
    nlp = spacy.blank("tr")
    nlp.add_pipe("turkish_ner", config={"spans_key": "names"})
    assert list(next(predict_texts(nlp, ["Ankara'ya gittim"]))) == [(0, 9, "LOC")]


@pytest.mark.parametrize("fixture", ["nlp", "default_tokenizer_nlp"])
def test_name_ranges_grow_as_the_threshold_falls(request, fixture):
    nlp, texts = request.getfixturevalue(fixture), ["Ayşe Demir dün Ankara'ya gitti", ""]
    strict, empty = find_name_ranges(nlp, texts, ["PERSON"], 0.5)
    assert (list(strict.ranges), len(strict.entities)) == ([(0, 10, "PERSON")], 2)
    assert empty == ({}, {})
    loose, _ = find_name_ranges(nlp, texts, ["PERSON"], 1e-40)
    assert list(loose.ranges) == [(0, len(texts[0]), "PERSON")]
