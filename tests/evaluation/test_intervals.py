import pytest
from scipy.stats import binomtest

from spacy_turkish_ner.entity import Entity
from spacy_turkish_ner.evaluation.example import EvaluationExample
from spacy_turkish_ner.evaluation.intervals import estimate_f_score

NAME = Entity(0, 3, "PERSON")


@pytest.mark.parametrize(
    ("correct_count", "missed_count", "is_informative"),
    [(5, 0, False), (0, 3, False), (80, 20, True)],
)
def test_estimate_f_score_transforms_wilson_interval(correct_count, missed_count, is_informative):
    examples = [EvaluationExample("Ali", [NAME], {NAME: 1.0})] * correct_count
    examples += [EvaluationExample("Ali", [NAME], {Entity(0, 3, "LOC"): 1.0})] * missed_count
    test = binomtest(correct_count, correct_count + missed_count)
    proportions = [test.statistic, *test.proportion_ci(method="wilson")]
    score = estimate_f_score(examples, ["PERSON"])
    assert list(score) == pytest.approx([2 * p / (1 + p) for p in proportions], abs=1e-4)
    assert score.is_informative == is_informative
