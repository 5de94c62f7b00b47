import numpy as np
import pytest
import torch
from torchcrf import CRF

from spacy_turkish_ner.inference.tags import UNKNOWN, TagScheme
from spacy_turkish_ner.models.pytorch.crf import BiluoCRF

SCHEME = TagScheme(["A", "B"])


@pytest.fixture
def crf():
    torch.manual_seed(0)
    crf = BiluoCRF(SCHEME).requires_grad_(False)
    for scores in crf.get_scores():
        scores += torch.randn_like(scores)
    return crf


def test_normalizer_and_its_gradient_equal_pytorch_crf(crf):
    emissions = (3 * torch.randn(6, 3, SCHEME.size)).requires_grad_()
    mask = torch.arange(6)[:, None] < torch.tensor([6, 1, 4])
    totals = crf._compute_normalizer(emissions, mask), CRF._compute_normalizer(crf, emissions, mask)
    torch.testing.assert_close(*totals)
    torch.testing.assert_close(*(torch.autograd.grad(total.sum(), emissions) for total in totals))


@pytest.mark.parametrize("names", [["B-A", "L-A", "O"], ["B-A", None, None], [None, "O", "U-B"]])
def test_loss_sums_over_unknown_tags(crf, names, enumerate_paths):
    emissions = torch.randn(3, SCHEME.size)
    tags = [UNKNOWN if name is None else SCHEME.names.index(name) for name in names]
    paths = enumerate_paths(SCHEME, [one.numpy() for one in crf.get_scores()], emissions.numpy())
    expected = sum(
        probability
        for path, probability in paths.items()
        if all(tag in (UNKNOWN, step) for tag, step in zip(tags, path, strict=True))
    )
    mask = torch.ones(3, 1, dtype=bool)
    loss = crf.compute_loss(emissions[:, None], torch.tensor(tags)[:, None], mask)
    assert loss.item() == pytest.approx(-np.log(expected), abs=1e-3)
