"""The bundled model on the inputs that surprise other taggers."""

import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spacy_turkish_ner
from spacy_turkish_ner.inference.windows import WINDOW_SIZE


def test_recognizer_tags_readme_example_on_default_tokens(default_tokenizer_nlp):
    doc = default_tokenizer_nlp("yarin ayseyle trabzona gidiyom")
    assert [(e.text, e.label_, e._.base_name) for e in doc.ents] == [
        ("ayseyle", "PERSON", "ayse"),
        ("trabzona", "LOC", "trabzon"),
    ]
    assert all(0.5 < entity._.confidence <= 1 for entity in doc.ents)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("YARIN İZMİR'E VE IĞDIR'A GİDİYORUZ", ["İZMİR'E", "IĞDIR'A"]),
        (unicodedata.normalize("NFD", "Ayşe İzmir'e gitti"), ["Ays\u0327e", "I\u0307zmir'e"]),
        ("dün \u200bAnka\u200bra'ya\u200b gittim", ["Anka\u200bra'ya"]),
        ("👨‍👩‍👧Ayşe👍🏿 ile ❤️İzmir'e gittik", ["Ayşe", "İzmir'e"]),
        ("dün İzmir'Den geldim", ["İzmir'Den"]),
        ("Ahmet\nMehmet\r\nZeynep Kaya", ["Ahmet", "Mehmet", "Zeynep Kaya"]),
        ("dün Ahmet \t Yılmaz geldi", ["Ahmet \t Yılmaz"]),
        ("#FenerbahçeSeninleyiz #izmirdeprem #15Temmuz", ["Fenerbahçe", "izmir", "15Temmuz"]),
        ("@FatihTerim hocam tebrikler", []),
    ],
)
def test_recognizer_finds_names_in_irregular_text(nlp, text, names):
    assert [span.text for span in nlp(text).ents] == names


def test_recognizer_finds_name_among_other_scripts(nlp, get_entities):
    assert ("Ankara'ya", "LOC") in get_entities(
        nlp("مرحبا 你好 привет , yarın Ankara'ya gidiyorum")
    )


def test_mentions_setting_finds_names_in_handles(get_entities):
    assert get_entities(spacy_turkish_ner.load(mentions=True)("@FatihTerim hocam tebrikler")) == [
        ("FatihTerim", "PERSON")
    ]


def test_pipe_accepts_empty_documents_anywhere_in_a_batch(nlp, get_entities):
    texts = ["", "Ankara'ya gittim", " \n", "", "Ankara'ya gittim", "\u200b"]
    city = [("Ankara'ya", "LOC")]
    assert list(map(get_entities, nlp.pipe(texts))) == [[], city, [], [], city, []]
    assert list(map(get_entities, nlp.pipe(["", " "]))) == [[], []]


PIECES = ["Ali", "izmire", " ", "\n", "#", "@", "'", "İ", "\u200d", "\u0307", "👍🏿", "50 tl", "\0"]


@given(text=st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_valid_spans(nlp, default_tokenizer_nlp, text):
    for doc in (nlp(text), default_tokenizer_nlp(text)):
        assert doc.text == text
        end = 0
        for span in doc.ents:
            assert end <= span.start_char < span.end_char
            assert span.text == span.text.strip()
            assert 0 <= span._.confidence <= 1 and span._.base_name
            end = span.end_char


def test_entities_do_not_depend_on_batch_thread_or_memory_zone(nlp, tweets, get_entities):
    texts = [tweet["text"] for tweet in tweets]
    alone = [get_entities(nlp(text)) for text in texts]
    assert list(map(get_entities, nlp.pipe(texts))) == alone
    fresh = spacy_turkish_ner.load()
    for _ in range(2):
        with fresh.memory_zone():
            assert list(map(get_entities, fresh.pipe(texts))) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(map(get_entities, pool.map(spacy_turkish_ner.load(), texts * 4))) == alone * 4


@pytest.mark.parametrize("lead", range(WINDOW_SIZE - 6, WINDOW_SIZE + 2))
def test_windows_do_not_cut_entities(nlp, get_entities, lead):
    filler = "bugün hava çok güzel . " * 100
    text = " ".join(filler.split()[:lead]) + " . Mustafa Kemal Atatürk geldi . " + filler
    assert get_entities(nlp(text)) == [("Mustafa Kemal Atatürk", "PERSON")]


def test_recognizer_tags_text_longer_than_a_batch(nlp):
    assert len(nlp("Ahmet dün Ankara'ya gitti. " * 6000).ents) == 12_000


def test_threshold_drops_only_entities_below_it(nlp, tweets):
    text = "\n".join(tweet["text"] for tweet in tweets)
    all_entities = nlp(text).ents
    confident = [span.text for span in all_entities if span._.confidence >= 0.9]
    assert 0 < len(confident) < len(all_entities)
    assert [span.text for span in spacy_turkish_ner.load(threshold=0.9)(text).ents] == confident


def test_bundled_model_reaches_f1_floor_on_the_sample(run_cli, root):
    for options in ([], ["--strip"]):
        result = run_cli(
            "evaluate", "bundled", root / "assets/tweets-train.jsonl", "--json", *options
        )
        assert json.loads(result.stdout)["ents_f"] > 0.85
