"""Guesses, from how a file's fields look, which is the id, which to show and which to stratify by."""

from reviewplan.adapters.sources.model import FieldProfile, Profile
from reviewplan.plan.model import Kind, field_words
from reviewplan.rules.coverage import names_outcome
from reviewplan.syntax.spelling import is_writable

MOST_STRATA = 20
"""Floors for more than this would add more reviews than anyone should get without asking."""

_ID_WORDS = {
    "id",
    "uuid",
    "guid",
    "uid",
    "key",
    "index",
    "idx",
    "number",
    "no",
    "slug",
    "ticket",
    "path",
    "file",
}
_LONGEST_ID = 100
_CONTENT_WORDS = {
    *("prompt", "input", "question", "query", "context", "choices", "options", "messages", "text", "title"),
    *(
        "response",
        "output",
        "answer",
        "completion",
        "reply",
        "target",
        "expected",
        "reference",
        "code",
        "log",
    ),
}
_GROUP_WORDS = {
    "task",
    "category",
    "subject",
    "topic",
    "type",
    "kind",
    "suite",
    "job",
    "language",
    "system",
    "model",
}
_KINDS: dict[str, Kind] = {
    "junit": "test_results",
    "ctrf": "test_results",
    "inspect": "eval_results",
    "lm-eval": "eval_results",
    "promptfoo": "eval_results",
}


def likely_kind(profile: Profile | None) -> Kind:
    return _KINDS.get(profile.format if profile else "", "production_output")


def id_field(profile: Profile) -> FieldProfile | None:
    """Ids get committed, so one must look like an id by its name as well as by its values."""
    candidates = [
        field
        for field in _usable(profile)
        if field.distinct == profile.rows
        and _ID_WORDS.intersection(field_words(field.path)[-1:])
        and not (field.is_prose or field.has_addresses or field.mean_length > _LONGEST_ID)
    ]
    return min(candidates, key=lambda field: "id" not in field_words(field.path), default=None)


def shown_fields(profile: Profile, kind: Kind) -> list[FieldProfile]:
    """The items' own text. Scores and labels would sway reviewers, except where they are what is judged."""
    identifier = id_field(profile)
    fields = [f for f in _usable(profile) if f != identifier and (f.is_prose or not f.has_addresses)]
    content = [
        field
        for field in fields
        if (
            kind == "test_results"
            if _is_verdict(field)
            else field.is_prose or _is_named(field, _CONTENT_WORDS)
        )
    ]
    return content or fields or _usable(profile)[:1]


def stratum_fields(profile: Profile) -> list[FieldProfile]:
    """Fields that sort the items into a few kinds, the likeliest first."""
    candidates = [
        field
        for field in _usable(profile)
        if field.values
        and 2 <= len(field.values) <= profile.rows / 5
        and field.missing < profile.rows / 2
        and not (field.is_prose or field.has_addresses or _is_verdict(field))
        and not _is_named(field, _CONTENT_WORDS | _ID_WORDS)
    ]
    return sorted(candidates, key=lambda field: (not _is_named(field, _GROUP_WORDS), field.distinct))


def _usable(profile: Profile) -> list[FieldProfile]:
    return [field for field in profile.fields if field.distinct and is_writable(field.name)]


def _is_named(field: FieldProfile, words: set[str]) -> bool:
    return not words.isdisjoint(field_words(field.path)[-1:])


def _is_verdict(field: FieldProfile) -> bool:
    return (names_outcome(field.path) or _is_named(field, {"label"})) and not _is_named(field, _CONTENT_WORDS)
