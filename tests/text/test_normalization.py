import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_turkish_ner.text.normalization import Tokens, find_irregular_words, normalize_tokens
from spacy_turkish_ner.text.tokens import compute_offsets, split_at_spaces, split_with_spaces

PARAGRAPH = (
    "Belediye meclisi dün akşam toplandı ve Sahil Yolu Projesi için ayrılan bütçeyi görüştü. "
    "Başkan Nermin Aksu şunları söyledi: Çalışmalar 14. yılında da sürecek, Karayolları Genel "
    "Müdürlüğü ile anlaşma yakında imzalanacak. Toplantıya yaklaşık iki yüz kişi katıldı."
)


def normalize_text(text, split=split_with_spaces):
    words, spaces = split(text)
    return normalize_tokens(
        Tokens(words, compute_offsets(words, spaces)), find_irregular_words(words)
    )


def format_sequences(text, split=split_with_spaces):
    tokens = normalize_text(text, split)
    return " ".join("| " * (i in tokens.line_starts) + word for i, word in enumerate(tokens.words))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dosyayı Ayşe\nYılmaz dün mahkemeye verdi.", "Dosyayı Ayşe Yılmaz dün mahkemeye verdi ."),
        ("Heyet Eski-\r\nşehir'e gitti", "Heyet Eskişehir'e gitti"),
        ("Ali Can\nVeli Kaya\nEce Su", "Ali Can | Veli Kaya | Ece Su"),
        ("Ali geldi.\nVeli de geldi.", "Ali geldi . | Veli de geldi ."),
        ("Sayın Ali Can\n\nVeli geldi.", "Sayın Ali Can | Veli geldi ."),
        ("Ali: selam Ece\nCan: ben geldim.", "Ali : selam Ece | Can : ben geldim ."),
        ("Adı Soyadı: Ali Can\nVeli geldi.", "Adı Soyadı : Ali Can | Veli geldi ."),
        ("- Ali Can\n- Veli geldi.", "- Ali Can | - Veli geldi ."),
        ("selam\\nAli\\r\\nCan", "selam | Ali | Can"),
        ("Ali_Can_cv.pdf _a", "Ali Can cv . pdf _ a"),
        ("AT&amp;T&nbsp;Van&#39;da &quot;a&b&xx;", "AT & T Van'da \" a & b &xx;"),
        (
            "ali_can@example.com https://a.example/b_c?d&e",
            "ali_can@example.com https://a.example/b_c?d&e",
        ),
    ],
)
def test_normalization_of_social_tokens(text, expected):
    assert format_sequences(text) == expected


def test_normalization_splits_only_attached_punctuation_of_other_tokenizers():
    actual = format_sequences(
        "geldi.Ali Van!👍 Yrd.Doç. A.Ş. Üniv.'de e-posta 3,5", split_at_spaces
    )
    assert actual == "geldi . Ali Van ! 👍 Yrd.Doç. A.Ş. Üniv.'de e-posta 3,5"


@pytest.mark.parametrize("width", range(44, 130, 7))
def test_wrapped_paragraph_is_one_sequence(width):
    assert format_sequences(textwrap.fill(PARAGRAPH, width)) == format_sequences(PARAGRAPH)


PIECES = [
    "Ali",
    "n",
    " ",
    "\n",
    "-",
    "_",
    "&amp;",
    "&#39;",
    "&nbsp;",
    "\\",
    ".",
    "👍",
    "\u200b",
    "a",
]


@given(
    text=st.lists(st.sampled_from(PIECES)).map("".join),
    split=st.sampled_from([split_with_spaces, split_at_spaces]),
)
def test_normalized_words_have_ordered_offsets(text, split):
    tokens, position = normalize_text(text, split), 0
    for word, start, end in zip(tokens.words, tokens.starts, tokens.ends, strict=True):
        assert word.strip() and position <= start < end <= len(text)
        position = end
