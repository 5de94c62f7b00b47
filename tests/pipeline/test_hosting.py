"""The components beside other components."""

import subprocess
import sys

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.lang.norm_exceptions import BASE_NORMS
from spacy.tokens import Doc
from spacy.training import Example

from spacy_turkish_ner.pipeline.tokenizer import create_social_pipeline

TEXT = "Ahmet yarın Ankara'ya gidiyor"
PATTERNS = [
    {"label": "FRIEND", "pattern": "Ahmet", "id": "a1"},
    {"label": "VERB", "pattern": "gidiyor"},
]


def test_recognizer_keeps_entities_of_an_earlier_ruler(get_entities):
    nlp = spacy.blank("tr")
    nlp.add_pipe("entity_ruler").add_patterns(PATTERNS)
    nlp.add_pipe("turkish_ner")
    doc = nlp(TEXT)
    assert get_entities(doc) == [("Ahmet", "FRIEND"), ("Ankara'ya", "LOC"), ("gidiyor", "VERB")]
    assert (doc.ents[0].id_, doc.ents[0]._.confidence) == ("a1", None)


def test_later_ruler_fills_the_gaps(get_entities):
    nlp = spacy.blank("tr")
    nlp.add_pipe("turkish_ner")
    nlp.add_pipe("entity_ruler").add_patterns(PATTERNS)
    assert get_entities(nlp(TEXT)) == [
        ("Ahmet", "PERSON"),
        ("Ankara'ya", "LOC"),
        ("gidiyor", "VERB"),
    ]


def test_recognizer_keeps_the_hosts_vectors_parse_and_entities(get_entities):
    nlp = spacy.blank("tr")
    nlp.vocab.set_vector("yarın", np.ones(4, dtype=np.float32))
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    nlp.add_pipe("ner")
    gold = {
        "heads": [3, 3, 3, 3],
        "deps": ["nsubj", "advmod", "obl", "ROOT"],
        "entities": [(6, 11, "WHEN")],
    }
    examples = [Example.from_dict(nlp.make_doc(TEXT), gold)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    before = nlp(TEXT)

    nlp.add_pipe("turkish_ner")
    nlp.add_pipe("turkish_ner", "as_spans", config={"spans_key": "names"})
    doc = nlp(TEXT)
    assert get_entities(doc) == [("Ahmet", "PERSON"), ("yarın", "WHEN"), ("Ankara'ya", "LOC")]
    assert [(span.text, span._.confidence > 0.5) for span in doc.spans["names"]] == [
        ("Ahmet", True),
        ("Ankara'ya", True),
    ]
    assert [token.head.i for token in doc] == [token.head.i for token in before]
    assert nlp.vocab.vectors.n_keys == 1
    assert not any(nlp.analyze_pipes()["problems"].values())


def test_spans_key_leaves_ents_alone():
    nlp = spacy.blank("tr")
    nlp.add_pipe("turkish_ner", config={"spans_key": "names"})
    doc = nlp(TEXT)
    assert (len(doc.spans["names"]), doc.ents) == (2, ())


def test_splitter_keeps_text_and_context_on_default_tokens():
    nlp = spacy.blank("tr")
    nlp.add_pipe("hashtag_splitter")
    ((doc, context),) = nlp.pipe([("bak #izmirdeprem @AliCan # x", 7)], as_tuples=True)
    assert [token.text for token in doc] == ["bak", "#", "izmir", "deprem", "@AliCan", "#", "x"]
    assert (doc.text, context) == ("bak #izmirdeprem @AliCan # x", 7)


def test_splitter_keeps_annotations(nlp):
    words, heads = ["#AliCan", "geldi", "#İyiGünler"], [1, 1, 1]
    doc = Doc(nlp.vocab, words, heads=heads, deps=["nsubj", "ROOT", "dep"], user_data={"id": 1})
    doc = nlp.get_pipe("hashtag_splitter")(doc)
    assert [token.head.text for token in doc] == ["geldi", "#", "#", "geldi", "geldi", "#", "#"]
    assert doc.user_data == {"id": 1}


DEFAULT_VOCAB = spacy.blank("tr").vocab


@given(
    word=st.text(min_size=1)
    | st.text("birİIAğ.@/1(", min_size=1)
    | st.sampled_from([*BASE_NORMS, *"()[]{}<>«»‚‛„‟‹›❮❯₺", "http://a", "www.a"])
    | st.sampled_from(
        [
            "Bir",
            "ikinci",
            "det",
            "Det",
            "ama",
            "Aאb",
            "ǅa",
            "ankaralılar",
            "Ankara",
            "ANKARA",
            "a" * 100,
            "a.com",
        ]
    )
)
def test_lexeme_attributes_equal_spacy_defaults(nlp, word):
    actual, expected = nlp.vocab[word], DEFAULT_VOCAB[word]
    for name in (
        "flags",
        "lower_",
        "norm_",
        "prefix_",
        "suffix_",
        "shape_",
        "lang_",
        "lower",
        "norm",
    ):
        assert getattr(actual, name) == getattr(expected, name), name


def test_lexeme_flags_that_a_user_adds_are_set():
    nlp = create_social_pipeline()
    flag = nlp.vocab.add_flag(lambda word: word.endswith("spor"))
    assert [token.check_flag(flag) for token in nlp("sivasspor kazandı")] == [True, False]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_pipe_in_two_processes_equals_one_after_threaded_torch(method, write_file):
    script = f"""
import multiprocessing, torch, spacy_turkish_ner
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    torch.set_num_threads(2)
    torch.ones(600, 600) @ torch.ones(600, 600).sigmoid()
    nlp = spacy_turkish_ner.load()
    texts = [f"ahmet {{i}} kez izmire gitti #AliCan" for i in range(600)]
    def tag_texts(processes):
        docs = nlp.pipe(texts, n_process=processes, batch_size=100)
        return [[(e.text, e._.base_name, e._.confidence > 0) for e in d.ents] for d in docs]
    expected = tag_texts(1)
    print(all(expected) and tag_texts(2) == expected)
"""
    result = subprocess.run(
        [sys.executable, write_file("run.py", script)], capture_output=True, text=True, timeout=90
    )
    assert result.stdout.strip() == "True", result.stderr
