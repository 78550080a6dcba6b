"""The builtin `sum`, as `builtin_sum_impl` of the running CPython computes it.

From 3.12 it adds Python's floats with Neumaier's compensation. From 3.14 it also does so for the
integers among them, and for complex numbers. The code is translated like that of `library`.
"""

import math
import sys
from typing import Any

import numpy as np

PYTHON_MINOR_VERSION = sys.version_info.minor


def has_type(number: Any, *classes: type) -> bool:
    """Whether the type of `number` is exactly one of `classes`. Evaluated at compile time."""
    return type(number) in classes


def _add_with_error(total: Any, error: Any, term: Any) -> Any:
    """Returns `total + term`, and `error` plus the rounding error of that addition."""
    rounded = total + term
    lost = (total - rounded) + term if abs(total) >= abs(term) else (term - rounded) + total
    return rounded, error + lost


def _add_error(total: Any, error: Any) -> Any:
    return total + error if error and math.isfinite(error) else total


def _add_errors(total: Any, real_error: Any, imag_error: Any) -> Any:
    if has_type(total, complex):
        return complex(_add_error(total.real, real_error), _add_error(total.imag, imag_error))
    return _add_error(total, real_error) if has_type(total, float) else total


def _apply_compensation(total: Any, real_error: Any, imag_error: Any) -> Any:
    return _add_errors(total, real_error, imag_error) if real_error or imag_error else total


def _add_term(total: Any, real_error: Any, imag_error: Any, term: Any, is_extended: bool) -> Any:
    """Returns the next `total`, `real_error` and `imag_error`. `is_extended` is true from 3.14."""
    if has_type(term, float, int, bool) and has_type(total, float):
        if is_extended or has_type(term, float):
            return *_add_with_error(total, real_error, float(term)), imag_error
        return total + term, real_error, imag_error
    # Here CPython also accepts subclasses of `float`.
    is_accepted = is_extended and has_type(term, complex, float, int, bool, np.float64)
    if is_accepted and has_type(total, complex):
        value, imag = complex(term), total.imag
        real, real_error = _add_with_error(total.real, real_error, value.real)
        if has_type(term, complex):
            imag, imag_error = _add_with_error(imag, imag_error, value.imag)
        return complex(real, imag), real_error, imag_error
    return _apply_compensation(total, real_error, imag_error) + term, 0.0, 0.0


#: These are translated once for each type that an argument may have, so `has_type` is a constant.
SPECIALISED_FUNCTIONS = (_add_term, _add_errors)


def compute_sum(items: Any, /, start: Any = 0) -> Any:
    if PYTHON_MINOR_VERSION < 12 or has_type(start, bool):
        for item in items:
            start = start + item
        return start
    real_error = imag_error = 0.0
    for item in items:
        start, real_error, imag_error = _add_term(
            start, real_error, imag_error, item, PYTHON_MINOR_VERSION >= 14
        )
    return _apply_compensation(start, real_error, imag_error)
