"""What the package may and may not change in the program that hosts it."""

import random
import subprocess
import sys

import pytest
import spacy
import torch
from spacy.tokens import Doc, DocBin, Span

import spacy_turkish_ner
from spacy_turkish_ner.errors import InputError

TEXT = "Ahmet Kaya yarın Ankara'ya gidiyor"


def run_script(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_unrelated_program_imports_only_the_factories_and_keeps_its_extension_names():
    script = """
import sys, spacy
from spacy.tokens import Span
before = set(sys.modules)
spacy.blank("en")
Span.set_extension("confidence", default=0.0)
Span.set_extension("base_name", default="")
modules = set(sys.modules) - before
print(sum(name.startswith("spacy_turkish_ner") for name in modules) < 10)
print("spacy_turkish_ner.archive" in modules, "numba" in modules)
"""
    assert run_script(script).split() == ["True", "False", "False"]


def test_register_extensions_lets_a_process_read_a_saved_docbin(nlp, tmp_path):
    doc = nlp(TEXT)
    DocBin(store_user_data=True, docs=[doc]).to_disk(tmp_path / "a.spacy")
    script = """
import sys, spacy, spacy_turkish_ner
spacy_turkish_ner.register_extensions()
(doc,) = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(spacy.vocab.Vocab())
print(doc.ents[1]._.base_name, doc.ents[1]._.confidence)
"""
    assert run_script(script, tmp_path / "a.spacy") == f"Ankara {doc.ents[1]._.confidence}"


@pytest.mark.parametrize("name", ["confidence", "base_name"])
def test_extension_of_another_plugin_is_reported(nlp, name):
    Span.set_extension(name, default="theirs", force=True)
    try:
        with pytest.raises(InputError, match=rf"Span\._\.{name} is already registered"):
            spacy.blank("tr").add_pipe("bilstm_crf_ner")
    finally:
        Span.remove_extension(name)
        spacy_turkish_ner.register_extensions()


def test_add_pipe_leaves_lexeme_getters_and_random_state_unchanged():
    host = spacy.blank("tr")
    getters = dict(host.vocab.lex_attr_getters)
    states = random.getstate(), torch.get_rng_state().tolist()
    host.add_pipe("turkish_ner").model.get_tagger()
    assert host(TEXT).ents
    assert host.vocab.lex_attr_getters == getters
    assert (random.getstate(), torch.get_rng_state().tolist()) == states


def test_entity_relabelled_by_a_later_ruler_has_no_confidence():
    nlp = spacy_turkish_ner.load()
    ruler = nlp.add_pipe("entity_ruler", config={"overwrite_ents": True})
    ruler.add_patterns([{"label": "SINGER", "pattern": [{"TEXT": "Ahmet"}, {"TEXT": "Kaya"}]}])
    singer, city = nlp(TEXT).ents
    assert (singer.label_, singer._.confidence) == ("SINGER", None)
    assert city._.confidence > 0.5


def test_confidences_survive_merging_documents(nlp):
    docs = [nlp(TEXT), nlp("İzmir'den geldim")]
    expected = [span._.confidence for doc in docs for span in doc.ents]
    assert [span._.confidence for span in Doc.from_docs(docs).ents] == expected


def test_spans_key_keeps_the_spans_of_an_earlier_component():
    nlp = spacy.blank("tr")
    ruler = nlp.add_pipe("span_ruler", config={"spans_key": "sc"})
    ruler.add_patterns([{"label": "WHEN", "pattern": "yarın"}])
    recognizer = nlp.add_pipe("turkish_ner", config={"spans_key": "sc"})
    doc = recognizer(nlp(TEXT))
    assert [span.text for span in doc.spans["sc"]] == ["yarın", "Ahmet Kaya", "Ankara'ya"]


@pytest.mark.parametrize("has_span_group", [True, False])
def test_splitter_keeps_span_groups_and_norms(nlp, has_span_group):
    doc = nlp.make_doc("#izmirdeprem geçmiş olsun Ahmet")
    doc[2].norm_ = "ola"
    if has_span_group:
        doc.spans["g"] = [Span(doc, 3, 4, "NAME")]
    doc = nlp(doc)
    assert [token.norm_ for token in doc] == ["#", "izmir", "deprem", "geçmiş", "ola", "ahmet"]
    groups = [(span.text, span.label_) for span in doc.spans.get("g", [])]
    assert groups == [("Ahmet", "NAME")] * has_span_group


@pytest.mark.parametrize("text", ["#ErencanYardımcı", "#izmirdeprem #a_b #15Temmuz'da", "#ankara!"])
def test_splitter_is_idempotent(nlp, text):
    split_hashtags = nlp.get_pipe("hashtag_splitter")
    expected = [token.text for token in split_hashtags(nlp.make_doc(text))]
    assert [token.text for token in split_hashtags(split_hashtags(nlp.make_doc(text)))] == expected


@pytest.mark.parametrize(
    ("text", "sentence_count"),
    [
        ("Koç Holding A.Ş. büyüdü.", 1),
        ("Prof. Dr. Ali Kaya", 1),
        ("Ankara 3. İş Mahkemesi ve Kaya Ltd. Şti., #İyiGünler dedi.", 1),
        ("Ali geldi. Ayşe gitti.", 2),
    ],
)
def test_sentencizer_does_not_split_at_abbreviations(nlp, text, sentence_count):
    assert len(list(spacy.pipeline.Sentencizer()(nlp(text)).sents)) == sentence_count


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("çok güzelsin İzmir!👍🏿", "İzmir"),
        ("❤️İzmir", "İzmir"),
        ("dün geldi.Ayşe çok sevindi", "Ayşe"),
    ],
)
def test_entity_excludes_punctuation_that_the_host_tokenizer_attached(
    default_tokenizer_nlp, text, name
):
    doc = default_tokenizer_nlp(text)
    assert ([span.text for span in doc.ents], doc.text) == ([name], text)
