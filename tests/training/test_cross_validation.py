import json
import random

import numpy as np
import pytest
import torch

from spacy_turkish_ner.errors import InputError


@pytest.fixture
def arguments(root, corpus, tmp_path):
    return [
        *("cross-validate", root / "configs/thesis.cfg", corpus / "tweets-train.spacy"),
        *("-o", tmp_path, "--folds", 3, "--warm-steps", 2),
        *("--paths.source", corpus / "news.spacy", "--vars.encoders", '["ortho"]'),
        *("--training.max_steps", 2, "--training.eval_frequency", 2),
        *("--components.ner.model.context.hidden", 8),
    ]


def test_cross_validate_resumes_only_the_same_experiment(run_cli, arguments, tmp_path):
    run_cli(*arguments, "--max-folds", 1)
    scores = json.loads((tmp_path / "fold-0.json").read_text())
    (tmp_path / "fold-0.json").write_text(json.dumps(scores | {"ents_f": 30.0}))
    summary = json.loads(run_cli(*arguments).stdout)
    assert summary["folds"] == 3 and summary["ents_f"]["mean"] >= 10 and summary["ents_f"]["sd"] > 0
    with pytest.raises(InputError, match="another config"):
        run_cli(*arguments, "--training.dropout", 0.1)


def test_cross_validate_preserves_global_random_state(run_cli, arguments):
    def get_states():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    expected = get_states()
    run_cli(*arguments, "--max-folds", 1)
    assert get_states() == expected


def test_cross_validate_rejects_two_folds(run_cli, arguments):
    with pytest.raises(InputError, match=r"at least 3 .* got 2"):
        run_cli(*arguments, "--folds", 2)
