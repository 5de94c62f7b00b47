"""The learning rate that the configs use."""

from collections.abc import Iterable

from thinc.api import constant, warmup_linear


def create_warmup_linear(
    initial_rate: float, warmup_steps: int, total_steps: int | str
) -> Iterable[float]:
    """`falling_rate.v1`: Thinc's `warmup_linear`, for a `total_steps` that is a config variable.

    initial_rate (float): The rate at the end of the warm-up.
    warmup_steps (int): The number of steps in which it rises.
    total_steps (int | str): The step at which it reaches zero. `spacy debug data` and
        `nlp.resume_training` leave the variable uninterpolated, and get a constant rate.
    RETURNS (Iterable[float]): The rate at each step.
    """
    if isinstance(total_steps, str):
        return constant(initial_rate)
    return warmup_linear(initial_rate, warmup_steps, total_steps)
