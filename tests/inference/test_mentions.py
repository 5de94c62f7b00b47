"""Repeated mentions, on a network whose scores the test sets."""

import numpy as np
import pytest

from spacy_turkish_ner.inference.decoder import Decoder
from spacy_turkish_ner.inference.predictor import Predictor
from spacy_turkish_ner.inference.tags import TagScheme
from spacy_turkish_ner.text.normalization import Tokens
from spacy_turkish_ner.text.tokens import compute_offsets

SCHEME = TagScheme(["DATE", "ORG", "PERSON"])


def find_names(*texts, bonus=4.0):
    """`word/TAG` prefers that tag, `word/O` strongly, and a bare word slightly prefers O."""
    tagged = [[word.partition("/")[::2] for word in text.split()] for text in texts]
    emissions = np.zeros((sum(map(len, tagged)), SCHEME.size), np.float32)
    for row, (_, tag) in zip(emissions, (pair for text in tagged for pair in text), strict=True):
        name, _, score = tag.partition("=")
        row[SCHEME.names.index(name or "O")] = float(score or (12 if tag else 1))
    words = [[word for word, _ in text] for text in tagged]
    tokens = [Tokens(one, compute_offsets(one, [" "] * len(one))) for one in words]
    predictor = Predictor(lambda batch: emissions, Decoder(SCHEME), mention_bonus=bonus)
    return [
        [f"{' '.join(one)[start:end]}/{label}" for start, end, label in entities]
        for one, entities in zip(words, predictor.find_entities(tokens, 0), strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yaprak ve/O Umut'un ve/O UMUTLA", ["Yaprak/PERSON", "Umut'un/PERSON", "UMUTLA/PERSON"]),
        ("UMUT YAPRAK ve/O", ["UMUT YAPRAK/PERSON"]),
        ("umut ve/O Umutsuzluk ve/O Umut/O", []),
    ],
)
def test_person_raises_scores_of_parts_and_inflections(text, expected):
    (names,) = find_names(f"{text} ./O Umut/B-PERSON Yaprak'a/L-PERSON")
    assert names == [*expected, "Umut Yaprak'a/PERSON"]


def test_names_do_not_carry_to_other_texts_or_without_a_bonus():
    assert find_names("Umut/U-PERSON", "Umut") == [["Umut/PERSON"], []]
    assert find_names("Umut/U-PERSON ve/O Umut", bonus=0) == [["Umut/PERSON"]]


def test_only_whole_organizations_and_no_dates_are_repeated():
    text = "Ak/B-ORG Yapı/L-ORG Eylül/U-DATE ./O Yapı ./O Eylül ./O Ak Yapı'da"
    assert find_names(text) == [["Ak Yapı/ORG", "Eylül/DATE", "Ak Yapı'da/ORG"]]


def test_likelier_mention_changes_a_weak_label_but_not_a_strong_one():
    text = "Koç/U-ORG=20 ./O Koç/U-PERSON=3 ./O Koç/U-PERSON=9"
    assert find_names(text) == [["Koç/ORG", "Koç/ORG", "Koç/PERSON"]]
