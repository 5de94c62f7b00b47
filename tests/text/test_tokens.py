import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_turkish_ner.text.tokens import split_with_spaces, split_words


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("geldi.ama", "geldi . ama"),
        ("İzmir!👍🏿", "İzmir ! 👍🏿"),
        ("❤️ali", "❤️ ali"),
        ("👨‍👩‍👧Ayşe🇹🇷🇹🇷", "👨‍👩‍👧 Ayşe 🇹🇷 🇹🇷"),
        ("'Ali’nin' Ali`ye Ali´de İzmir'Den", "' Ali’nin ' Ali`ye Ali´de İzmir'Den"),
        ("bak:https://t.co/a1?x=2, olur", "bak : https://t.co/a1?x=2 , olur"),
        ("(@ali_1'in)#Fener'e#a", "( @ali_1'in ) #Fener'e #a"),
        ("ali@example.com.", "ali@example.com ."),
        ("%3,5 12.03.2021'de 21:00.", "% 3,5 12.03.2021'de 21:00 ."),
        ("iyi:)) ya:D not:Deniz", "iyi :)) ya :D not : Deniz"),
        ("Ankara-Konya...", "Ankara - Konya ..."),
        ("s\u0327is\u0327li, iz\u200bmir\u200b", "s\u0327is\u0327li , iz\u200bmir \u200b"),
    ],
)
def test_tokenizer_keeps_social_tokens_whole(text, tokens):
    assert split_words(text) == tokens.split()


@given(st.text() | st.text("aİ1 \n\t.'#@:/\u200d\ufe0f\u0307👍"))
def test_tokens_join_to_the_text(text):
    assert (
        "".join(word + space for word, space in zip(*split_with_spaces(text), strict=True)) == text
    )
