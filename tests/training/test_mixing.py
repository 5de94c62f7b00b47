from collections import Counter
from itertools import groupby

import pytest

from spacy_turkish_ner.annotations import HEAD
from spacy_turkish_ner.io.corpora.folds import make_folds
from spacy_turkish_ner.text.casing import fold_text
from spacy_turkish_ner.training.augmenter import NoiseAugmenter
from spacy_turkish_ner.training.mixing import CorpusBatcher, MixedCorpus


@pytest.fixture
def reader(corpus):
    def create_item(weight=1.0, **settings):
        news = {"path": str(corpus / "news.spacy"), "head": "news", "weight": weight}
        tweets = {"path": str(corpus / "tweets-train.spacy")}
        return MixedCorpus(
            corpora={"news": news, "tweets": tweets, "none": {"path": None}}, **settings
        )

    return create_item


def list_heads(examples):
    return [example.reference.user_data[HEAD] for example in examples]


def test_alternate_schedule_yields_corpora_in_turn(reader, nlp):
    assert [head for head, _ in groupby(list_heads(reader(schedule="alternate")(nlp)))] == [
        "news",
        "main",
    ]


def test_fractional_weight_resumes_in_the_next_epoch(reader, nlp):
    mixed = reader(weight=0.5)
    first, second = list(mixed(nlp)), list(mixed(nlp))
    assert Counter(list_heads(first)) == {"news": 15, "main": 50}
    assert len({example.text for example in first + second}) == 80


def test_batches_have_one_head_and_lose_nothing(reader, nlp):
    batches = list(CorpusBatcher(words=60)(reader()(nlp)))
    assert all(len(set(list_heads(batch))) == 1 and sum(map(len, batch)) <= 60 for batch in batches)
    assert sum(map(len, batches)) == 80


def test_noise_keeps_entities_on_their_words(reader, nlp):
    noise, changed = NoiseAugmenter(level=1.0), 0
    for example in reader()(nlp):
        (noisy,) = noise(nlp, example)
        changed += noisy.text != example.text
        assert noisy.predicted.text == noisy.reference.text
        for before, after in zip(example.reference.ents, noisy.reference.ents, strict=True):
            assert fold_text(before.text).replace("'", "") == fold_text(after.text).replace("'", "")
    assert changed > 40


def test_heavy_noise_keeps_labels_and_leaves_detached_suffixes_outside(reader, nlp):
    noise = NoiseAugmenter(level=1.0, typos=0.5, detach=1.0, swap=1.0)
    for example in reader()(nlp):
        (noisy,) = noise(nlp, example)
        before, after = (
            [(len(span), span.label_) for span in one.reference.ents] for one in (example, noisy)
        )
        assert before == after
        assert not any("'" in span.text for span in noisy.reference.ents)


def test_near_duplicates_share_a_fold():
    twins = ["Selam 1 @ali", "selam! 22", "@veli SELAM"]
    texts = [*twins, *"abcdefghijkl"]
    folds = make_folds(texts, texts, 5)
    assert sorted(twins) in map(sorted, folds)
    assert list(map(len, folds)) == [3] * 5
