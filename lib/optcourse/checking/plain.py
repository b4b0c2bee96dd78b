"""Plain data as JSON. Nothing else crosses from an answer to the judge, and reading it runs no code."""

from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Callable
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

MAX_ENTRIES = 4_000_000
MAX_BYTES = 48 * 2**20  # As JSON. An array of MAX_ENTRIES floats fits.
MAX_DEPTH = 20

_DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8", "c": "<c16"}


class NotPlain(TypeError):
    """A value is not made of numbers, text, arrays, lists, tuples and dicts, or is too big."""


def encode(value: Any, function: Callable[[Any], Any] | None = None, depth: int = 0) -> Any:
    """Turn a value into JSON's types. `function` says how to refer to a callable, where one may pass."""
    kind = type(value)
    if kind is np.float64:
        return ["number", float(value)]
    if value is None or kind in (float, bool) or (kind is int and abs(value) < 2**63):
        return value
    if depth > MAX_DEPTH:
        raise NotPlain(f"data nested more than {MAX_DEPTH} deep")
    if isinstance(value, str):
        return str(value)[:10_000]
    if isinstance(value, list | tuple | range | deque):
        if len(value) > MAX_ENTRIES:
            raise NotPlain(f"more than {MAX_ENTRIES:,} entries")
        items = [encode(item, function, depth + 1) for item in value]
        return ["tuple" if isinstance(value, tuple) else "list", items]
    if isinstance(value, dict):
        return ["dict", {str(key): encode(v, function, depth + 1) for key, v in value.items()}]
    if isinstance(value, complex) or hasattr(kind, "__array__"):
        return _encode_array(np.asarray(value), depth)
    if isinstance(value, Real | Decimal):
        return _as_float(value)
    if function is not None and callable(value):
        return ["function", function(value)]
    raise NotPlain(f"a {kind.__name__}, which is not a number, an array or a tuple")


def _as_float(number: Any) -> float:
    """An integer, fraction or decimal that is too large for a float becomes NaN."""
    clipped = float(min(max(number, -1e308), 1e308))
    return clipped if abs(clipped) < 1e308 else float("nan")


def _encode_array(array: Any, depth: int) -> Any:
    if array.size > MAX_ENTRIES:
        raise NotPlain(f"more than {MAX_ENTRIES:,} entries")
    if array.dtype.kind not in _DTYPES:
        return encode(array.tolist(), None, depth + 1)
    dtype = _DTYPES[array.dtype.kind]
    return ["array", dtype, array.shape, b64encode(array.astype(dtype, copy=False).tobytes()).decode()]


def decode(data: Any, function: Callable[[Any], Any] | None = None, depth: int = 0) -> Any:
    """Build a fresh value from what `encode` made. Anything else raises ValueError or TypeError."""
    if data is None or type(data) in (float, int, bool, str):
        return data
    if depth <= MAX_DEPTH:
        match data:
            case ["number", float(number)]:
                return np.float64(number)
            case ["array", dtype, shape, str(text)] if dtype in _DTYPES.values():
                array = np.frombuffer(b64decode(text), dtype).reshape(shape).copy()
                return array if array.ndim else array[()]
            case ["list", list(items)]:
                return [decode(item, function, depth + 1) for item in items]
            case ["tuple", list(items)]:
                return tuple([decode(item, function, depth + 1) for item in items])
            case ["dict", dict(items)]:
                return {key: decode(v, function, depth + 1) for key, v in items.items()}
            case ["function", handle] if function is not None:
                return function(handle)
    raise NotPlain("data in no known form")


def close(got: Any, expected: Any, rtol: float, atol: float) -> bool:
    """Compare plain data. A list may stand for a tuple or an array; rtol is relative to the largest entry."""
    if expected is None or isinstance(expected, str):
        return type(got) is type(expected) and got == expected
    if isinstance(expected, dict):
        same_keys = isinstance(got, dict) and got.keys() == expected.keys()
        return same_keys and all(close(got[key], expected[key], rtol, atol) for key in expected)
    if isinstance(expected, tuple | list):
        same_length = isinstance(got, tuple | list | np.ndarray) and len(got) == len(expected)
        return same_length and all(close(g, e, rtol, atol) for g, e in zip(got, expected))
    try:
        a, b = np.asarray(got), np.asarray(expected) + 0.0
    except ValueError:  # Ragged rows.
        return False
    if a.dtype.kind not in _DTYPES or not (a.shape == b.shape or (b.ndim == 0 and a.size == 1)):
        return False
    with np.errstate(all="ignore"):
        allowed = atol + rtol * np.abs(b).max(initial=0.0, where=np.isfinite(b))
        both_nan = np.isnan(a) & np.isnan(b)
        return bool(((np.abs(a - b) <= allowed) | (a == b) | both_nan).all())


def numbers(value: Any) -> Any:
    """Return plain data as an array of floats, or None if it is not real numbers in rows of one length."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "iuf" else None


def flattened(value: Any) -> Any:
    """Return all the numbers of a result such as (x, v) in one row, or None if it holds anything else."""
    parts = [numbers(part) for part in (value if isinstance(value, tuple) else [value])]
    if not parts or any(part is None for part in parts):
        return None
    return np.concatenate([part.ravel() for part in parts])


def show(value: Any) -> str:
    """Write a result to ten digits, cut short if it is long."""
    if isinstance(value, np.ndarray):
        numbers: Any = {"float_kind": lambda x: show(float(x))}
        text = np.array2string(value, 90, separator=", ", threshold=70, formatter=numbers, prefix=" " * 9)
        return f"np.array({text})"
    if isinstance(value, tuple | list):
        inside = ", ".join(show(v) for v in value[:12]) + (", ..." if len(value) > 12 else "")
        return (f"[{inside}]" if isinstance(value, list) else f"({inside})")[:2000]
    if isinstance(value, float):
        return repr(float(f"{value:.10g}"))
    return repr(value.item() if isinstance(value, np.generic) else value)[:500]
