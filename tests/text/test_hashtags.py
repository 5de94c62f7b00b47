import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_turkish_ner.text.hashtags import HashtagSegmenter
from spacy_turkish_ner.text.lexicon import WordCounts, load_bundled_lexicon

SEGMENTER = HashtagSegmenter(load_bundled_lexicon())


@pytest.mark.parametrize(
    "words",
    [
        "# Fenerbahçe Seninleyiz",
        "# izmir deprem",
        "# 15 Temmuz",
        "# İZMİR DEPREM",
        "# AK Parti",
        "# Ali _ Veli",
        "# istanbul",
        "@ Fatih Terim",
    ],
)
def test_segmenter_splits_tag_into_words(words):
    assert SEGMENTER.split_tag(words.replace(" ", "")) == tuple(words.split())


@given(st.text("abeİIZ19_'’\u0307ﬅ", min_size=1))
def test_parts_join_to_the_tag(body):
    parts = SEGMENTER.split_tag("#" + body)
    assert "".join(parts) == "#" + body
    assert all(parts)


def test_a_lexicon_leaves_out_rare_words_and_hashtags():
    lines = [["dün", "İzmir'e", "#etiket"]] * 5 + [["nadir"]] * 4
    lexicon = WordCounts.from_lines(lines).build_lexicon(min_count=5)
    assert sorted(lexicon.words) == ["dun", "izmir", "izmire"]
    assert lexicon.get_column("before_apostrophe")[lexicon.index["izmir"]] == 5


def test_the_bundled_word_list_has_no_rare_words():
    lexicon = load_bundled_lexicon()
    assert (lexicon.get_column("total") + lexicon.get_column("before_apostrophe")).min() >= 5
