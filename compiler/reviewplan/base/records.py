"""Frozen dataclasses as plain JSON values, and back."""

import dataclasses
import json
from fractions import Fraction
from functools import cache
from typing import Any
lazy import hashlib

lazy import msgspec


@cache
def _defaults(kind: type) -> list[tuple[str, Any]]:
    return [(field.name, field.default) for field in dataclasses.fields(kind)]


def _encode(value: Any) -> Any:
    """Leaves out fields at their default, so that a new optional field changes no stored digest."""
    if isinstance(value, Fraction):
        return float(value)
    kind: type = type(value)
    return {
        name: part
        for name, default in _defaults(kind)
        if (part := getattr(value, name)) is not default and (default is None or part != default)
    }


def as_json(value: Any, **style: Any) -> str:
    return json.dumps(value, default=_encode, **style)


def to_plain(value: Any) -> Any:
    return json.loads(as_json(value))


def from_plain[T](kind: type[T], plain: Any) -> T:
    """Raises `msgspec.ValidationError` if `plain` has another shape."""
    # Plans hold at most 15 digits, which a float's shortest text gives back exactly.
    return msgspec.convert(plain, kind, dec_hook=lambda _, number: Fraction(str(number)))


def digest(value: Any) -> str:
    """The SHA-256 of a value's meaning as canonical JSON."""
    canonical = as_json(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(canonical.encode()).hexdigest()


def json_document(value: Any) -> str:
    return as_json(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
