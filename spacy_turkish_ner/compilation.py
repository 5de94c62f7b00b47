"""The one way in which this package compiles a function with Numba."""

from collections.abc import Callable
from typing import Any

import numba

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    # Without "ninf" and "nnan": forbidden tags score -inf, and NaN weights must be detected.
    "fastmath": {"contract", "arcp", "nsz", "reassoc"},
}


def compile_kernel(function: Callable[..., Any]) -> Any:
    """Compile a function at its first call, and cache the machine code on disk.

    Callers pass one combination of argument types, so that processes that start together write
    identical cache files.

    function (Callable): A function in Numba's nopython subset.
    RETURNS (Callable): The kernel, which releases the GIL.
    """
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # Numba found no writable cache directory
        return numba.njit(**_OPTIONS)(function)
