"""What differs between two versions of a plan, and what each difference does to the evidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from reviewplan.base.names import name_key
from reviewplan.base.wording import decimal, plural, stated_percent
from reviewplan.design.model import Design
from reviewplan.design.strata_changes import strata_changes
from reviewplan.plan.conditions import condition_text
from reviewplan.plan.model import OUTCOMES, Criterion, Field, Plan, field_name
from reviewplan.plan.phrases import claim_text, detect_text

_SAME_ITEMS = {"population", "source", "table", "where", "purpose", "show", "attach"}
"""Rates can be compared only while these stay as they are."""


@dataclass(frozen=True, slots=True)
class Change:
    text: str
    weakens: bool
    breaks_comparison: bool


def changes(old: Design, new: Design) -> list[Change]:
    before, after = old.plan, new.plan
    said, says, weaker = _statements(before), _statements(after), _weaker(before, after)
    found = [
        Change(_described(topic, said[topic], says[topic]), topic in weaker, topic in _SAME_ITEMS)
        for topic in said
        if said[topic] != says[topic]
    ]
    found += (Change(*change) for change in strata_changes(old, new))
    found += _rubric_changes(before.rubric, after.rubric)
    waived, waives = ({w.rule: f'"{w.reason}"' for w in plan.waivers} for plan in (before, after))
    found += (
        Change(_described(f"waive {rule}", waived.get(rule), waives.get(rule)), rule not in waived, False)
        for rule in sorted(waived | waives)
        if waived.get(rule) != waives.get(rule)
    )
    return found


def cost(old: Design, new: Design) -> str:
    """Reads "738 → 1,060 reviews, 354 more ratings"."""
    more = new.ratings - old.ratings
    reviews = plural(new.sample_size, "review")
    reviews = f"still {reviews}" if old.sample_size == new.sample_size else f"{old.sample_size:,} → {reviews}"
    return (
        f"{reviews}, {plural(abs(more), 'more rating' if more > 0 else 'fewer rating')}" if more else reviews
    )


def _described(topic: str, before: str | None, after: str | None) -> str:
    if topic == "target" and before and after:
        return f"{before} → {after.removeprefix(before.split()[0] + ' ')}"
    if topic == "seed":
        return f"seed {before} → {after}, which draws a different sample"
    if before is None or after is None:
        return f"{'added' if before is None else 'removed'} {topic} {before or after}".rstrip()
    return f"{topic} {before} → {after}"


def _fields(fields: tuple[Field, ...]) -> str | None:
    return ", ".join(map(field_name, fields)) or None


def _quoted(text: str | None) -> str | None:
    return text and f'"{text}"'


def _statements(plan: Plan) -> dict[str, str | None]:
    population, selection = plan.population, plan.selection
    target = plan.tier and f"tier {plan.tier}"
    if plan.half_width and plan.confidence and not plan.tier:
        target = f"precision ±{decimal(plan.half_width * 100)}pp at {stated_percent(plan.confidence)}"
    return {
        "title": _quoted(plan.title),
        "purpose": plan.purpose,
        "population": population.kind,
        "description": _quoted(population.description),
        "source": _quoted(population.source),
        "table": _quoted(population.table),
        "format": population.format,
        "encoding": population.encoding,
        "id": "(row number)" if population.id_is_row else _fields(population.id),
        "items": f"{population.items:,}" if population.items else None,
        "period": population.period,
        "show": _fields(population.show),
        "attach": _fields(population.attach),
        "where": condition_text(population.where) if population.where else None,
        "target": target,
        "sizing": plan.sizing,
        "expect": f"{stated_percent(plan.expected)} unacceptable" if plan.expected else None,
        "claim": claim_text(plan.claim) if plan.claim else None,
        "detect": detect_text(plan.detect) if plan.detect else None,
        "review": f"{plan.review:,}" if plan.review else None,
        "budget": plural(plan.budget, "rating") if plan.budget else None,
        "strata by": _fields(plan.strata.by) if plan.strata else None,
        "double_code": stated_percent(plan.double_code),
        "reviewers": ", ".join(plan.reviewers) or None,
        "adjudicator": plan.adjudicator,
        "seed": "announced " * plan.seed_is_announced + f'"{plan.seed}"',
        "select": (", ".join(selection.ids) or f"{selection.order} {field_name(selection.field)}")
        if selection
        else None,
    }


def _weaker(old: Plan, new: Plan) -> set[str]:
    """The statements whose change leaves less evidence, or makes a claim easier to support."""
    looser = (new.half_width or 1) > (old.half_width or 1) or (new.confidence or 0) < (old.confidence or 0)
    seen, sees = ({*plan.population.show, *plan.population.attach} for plan in (old, new))
    verdicts = {
        "purpose": new.is_triage,
        "where": new.population.where is not None,
        "show": bool(seen - sees),
        "attach": bool(seen - sees),
        "target": looser,
        "sizing": new.sizing == "approximate",
        "claim": old.claim and (not new.claim or new.claim.unacceptable_limit > old.claim.unacceptable_limit),
        "detect": _gap(new) > _gap(old)
        or (old.detect and new.detect and new.detect.power < old.detect.power),
        "review": old.review and new.review and new.review < old.review,
        "strata by": new.strata is None,
        "double_code": new.double_code < old.double_code,
        "seed": old.seed_is_announced and not new.seed_is_announced,
    }
    return {topic for topic, weaker in verdicts.items() if weaker}


def _gap(plan: Plan) -> Fraction:
    return abs(plan.detect.after - plan.detect.before) if plan.detect else Fraction(1)


def _rubric_changes(old: tuple[Criterion, ...], new: tuple[Criterion, ...]) -> Iterator[Change]:
    before, after = ({criterion.name: criterion for criterion in rubric} for rubric in (old, new))
    for name in before | after:
        was, now, topic = before.get(name), after.get(name), f"criterion {name}"
        if was is None or now is None or was.question != now.question:
            yield Change(
                _described(topic, *(_quoted(c.question) if c else None for c in (was, now))), not now, True
            )
        if was and now and was.critical != now.critical:
            yield Change(f"{topic} is {'now' if now.critical else 'no longer'} critical", was.critical, True)
        if was and now and was.levels != now.levels:
            yield from _level_changes(topic, was, now)
    if [name for name in before if name in after] != [name for name in after if name in before]:
        yield Change("criteria reordered", False, True)


def _level_changes(topic: str, old: Criterion, new: Criterion) -> Iterator[Change]:
    before, after = (
        {name_key(level.name): f'{level.outcome} "{level.description}"' for level in criterion.levels}
        for criterion in (old, new)
    )
    if before == after:
        yield Change(f"{topic} has its levels reordered or respelt", False, True)
    for name in before | after:
        if (was := before.get(name)) != (now := after.get(name)):
            # A failing level that goes, or a passing one that comes, moves the line between them.
            failed, fails = (bool(level and level.startswith("fail")) for level in (was, now))
            eased = (failed and not fails and name != "fail") or (
                not was and not fails and name not in OUTCOMES
            )
            yield Change(_described(f"{topic}, level {name}:", was, now), eased, True)
