"""Runs torch on the calling thread alone, and leaves the host's settings as they are."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
from threadpoolctl import ThreadpoolController

_IMPORTING_PROCESS = os.getpid()


@cache
def _get_openmp_controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


@contextmanager
def limit_to_one_thread() -> Iterator[None]:
    """Use no thread pool within the block, since a forked child would hang in its parent's."""
    # Asking also makes torch set this thread's limit now, and not later over ours.
    thread_count = torch.get_num_threads()
    if thread_count == 1:
        yield
    elif os.getpid() == _IMPORTING_PROCESS:
        with _get_openmp_controller().limit(
            limits=1
        ):  # this limit belongs to the calling thread alone
            yield
    else:
        # MKL can have a thread count of its own, which only this reaches.
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(thread_count)
