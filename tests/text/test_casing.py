import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_turkish_ner.text import casing
from spacy_turkish_ner.text.keys import KEY_FUNCTIONS, make_folded_keys, make_masked_keys
from spacy_turkish_ner.text.shape import get_orthographic_shape


def test_casing_maps_dotted_and_dotless_i():
    assert casing.lowercase_text("IŞIK İzmir") == "ışık izmir"
    assert casing.uppercase_text("ışık izmir") == "IŞIK İZMİR"
    assert casing.fold_text("IĞDIR’a Çağrı") == "igdir'a cagri"
    assert casing.get_casing("en").lower("India") == "india"


@pytest.mark.parametrize(
    "convert",
    [casing.lowercase_text, casing.uppercase_text, casing.fold_text, casing.strip_diacritics],
)
@given(text=st.text())
def test_offsets_never_shift(convert, text):
    assert len(convert(text + "İßﬁ")) == len(text) + 3


def test_ways_to_type_a_word_share_a_key():
    typed = ["İzmir'e", "IZMIRE", "izmiiiire", "I\u0307zmir’e", "iz\u200bmire", "𝐢𝐳𝐦𝐢𝐫𝐞"]
    assert set(make_folded_keys(typed)) == {"izmire"}


def test_masked_keys_lowercase_and_mask_digits():
    assert make_masked_keys(["İzmir", "2012de", "http://a.b/1", "@ali"]) == [
        "izmir",
        "DDDDde",
        "<url>",
        "@user",
    ]


@pytest.mark.parametrize("keys", KEY_FUNCTIONS.values())
@given(words=st.lists(st.text()))
def test_one_key_for_each_word(keys, words):
    assert len(keys(words)) == len(words)


def test_turkish_letters_are_letters_in_shapes():
    assert get_orthographic_shape("Çağ'3😀") == "Cccpnx"
