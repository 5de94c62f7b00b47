import pickle

import pytest
import spacy
from spacy.tokens import Span

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.pipeline.name_ruler import add_name_ruler
from spacy_turkish_ner.pipeline.tokenizer import create_social_pipeline

ENTRIES = [
    ("Turkcell", "ORG"),
    ("Türk Telekom", "ORG", ["TT"]),
    ("Getir", "ORG"),
    ("Ada", "PERSON"),
    ("Zonguldak", "LOC"),
    ("Koç", "ORG"),
]


@pytest.fixture(scope="module")
def ruler_nlp():
    nlp = create_social_pipeline()
    add_name_ruler(nlp, ENTRIES)
    return nlp


def get_names(doc):
    return [(span.text, span.id_) for span in doc.ents]


def test_identifier_ruler_adds_to_span_group_once():
    nlp = spacy.blank("tr")
    nlp.add_pipe("identifier_ruler")
    doc = nlp.make_doc("beni 0532 000 11 22'den ara")
    doc.spans["identifiers"] = [Span(doc, 0, 1, "OTHER")]
    spans = nlp(nlp(doc)).spans["identifiers"]
    assert [(span.text, span.label_) for span in spans] == [
        ("beni", "OTHER"),
        ("0532 000 11 22'den", "PHONE"),
    ]
    assert not doc.ents


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("turkcellden", "Turkcell"),
        ("TÜRKCELL’İN", "Turkcell"),
        ("turkcelllll", "Turkcell"),
        ("türktelekoma", "Türk Telekom"),
        ("turk  telekom", "Türk Telekom"),
        ("tt'ye", "Türk Telekom"),
        ("zonguldağa", "Zonguldak"),
        ("getirden", "Getir"),
    ],
)
def test_name_ruler_matches_spelling_and_inflection(ruler_nlp, mention, name):
    assert get_names(ruler_nlp(f"dün {mention} dedim")) == [(mention, name)]


def test_name_ruler_matches_inside_hashtag(ruler_nlp):
    assert get_names(ruler_nlp("#TürkTelekomÇekmiyor")) == [("TürkTelekom", "Türk Telekom")]


@pytest.mark.parametrize("text", ["Adana", "getirdi", "türk, telekom", "https://turkcell.com/a"])
def test_name_ruler_ignores_other_words(ruler_nlp, text):
    assert get_names(ruler_nlp(text)) == []


def test_name_ruler_replaces_entities_except_longer_person(ruler_nlp, get_entities):
    doc = ruler_nlp.make_doc("Ali Koç ile turkcell bayisi")
    doc.ents = [Span(doc, 0, 2, "PERSON"), Span(doc, 3, 5, "LOC")]
    assert get_entities(ruler_nlp(doc)) == [("Ali Koç", "PERSON"), ("turkcell", "ORG")]


def test_name_ruler_keeps_names_when_saved_or_pickled(ruler_nlp, tmp_path):
    ruler_nlp.to_disk(tmp_path)
    assert get_names(spacy.load(tmp_path)("ttden")) == [("ttden", "Türk Telekom")]
    ruler = pickle.loads(pickle.dumps(ruler_nlp.get_pipe("name_ruler")))
    assert get_names(ruler(ruler_nlp.make_doc("ttden"))) == [("ttden", "Türk Telekom")]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        (["Turkcell"], "Expected an entry"),
        ([("Turkcell", "ORG", "tcell")], "Expected an entry"),
        ([("!", "ORG")], "letters or digits"),
        ([("Fenerbahçe", "ORG", ["FB"]), ("Facebook", "ORG", ["fb"])], "belong to one name"),
    ],
)
def test_name_ruler_rejects_invalid_entries(entries, message):
    with pytest.raises(InputError, match=message):
        add_name_ruler(spacy.blank("tr"), entries)
