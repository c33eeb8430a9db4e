"""Digests that show when a run's files were changed by hand. Each is of meaning, never of layout."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec

from reviewplan.base.records import digest
from reviewplan.review.model import Draw, SampledItem

_canonical = msgspec.json.Encoder(order="sorted").encode
_LAYOUT = re.compile(r"^\||\|$|[\\*_]|(?<=-)-+", re.MULTILINE)


def digest_of(value: object) -> str:
    """Like `records.digest`, for the lines of a run, which are many and are msgspec's structs."""
    return hashlib.sha256(_canonical(value)).hexdigest()


def sample_digest(sample: Iterable[SampledItem]) -> str:
    return digest_of([(item.id, item.item, item.stratum, item.key, item.reviewers) for item in sample])


def document_digest(name: str, text: str) -> str:
    """Raises `ValueError` for a JSON file that is not JSON."""
    # A formatter may write 1.0 as 1.
    return digest_of(json.loads(text, parse_int=float) if name.endswith(".json") else wording(text))


def wording(markdown: str) -> str:
    """What a Markdown formatter leaves alone: all but spacing, escapes, emphasis and the ruling of tables."""
    return "".join(_LAYOUT.sub("", markdown).split())


def stamped(draw: Draw) -> Draw:
    """Two people who draw the same run get the same stamp, and so can collect each other's sheets."""
    identity = (draw.plan_digest, draw.run, draw.seed, draw.key_sum, draw.content_digest, draw.sample_digest)
    return replace(draw, stamp=digest_of(identity)[:12])


def placed_after(draw: Draw, earlier: Sequence[Draw]) -> Draw:
    """Numbered and sealed as the plan's latest run."""
    tries = (one.run for one in earlier if one.population_digest == draw.population_digest and not one.void)
    sequence = max((one.sequence for one in earlier), default=0) + 1
    return sealed(replace(draw, sequence=sequence, earlier_tries=tuple(tries)))


def sealed(draw: Draw) -> Draw:
    return replace(draw, seal=digest(replace(draw, seal="")))
