"""Frozen dataclasses as plain JSON values, and back."""

import dataclasses
import json
from fractions import Fraction
from typing import Any
lazy import hashlib

lazy import msgspec


def to_plain(value: Any) -> Any:
    """Leaves out fields at their default, so that a new optional field changes no stored digest."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, tuple | list):
        return [to_plain(part) for part in value]
    if isinstance(value, dict):
        return {key: to_plain(part) for key, part in value.items()}
    return {
        field.name: to_plain(part)
        for field in dataclasses.fields(value)
        if (part := getattr(value, field.name)) != field.default
    }


def from_plain[T](kind: type[T], plain: Any) -> T:
    """Raises `msgspec.ValidationError` if `plain` has another shape."""
    # Plans hold at most 15 digits, which a float's shortest text gives back exactly.
    return msgspec.convert(plain, kind, dec_hook=lambda _, number: Fraction(str(number)))


def digest(value: Any) -> str:
    """The SHA-256 of a value's meaning as canonical JSON."""
    canonical = json.dumps(to_plain(value), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(canonical.encode()).hexdigest()


def json_document(value: Any) -> str:
    return json.dumps(to_plain(value), indent=2, ensure_ascii=False, allow_nan=False) + "\n"
