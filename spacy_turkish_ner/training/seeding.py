"""Reproducible use of libraries that draw from the global random number generators."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch


@contextmanager
def use_random_seed(seed: int) -> Iterator[None]:
    """Seed the generators of Python, NumPy and torch in a block, and restore them after it.

    torch's initializers and dropout, spaCy's shuffling and Morfessor accept no generator.

    seed (int): The seed for the block.
    """
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng():
            random.seed(seed)
            np.random.seed(seed)
            torch.manual_seed(seed)
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
