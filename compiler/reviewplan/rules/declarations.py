"""Rules on whether a plan is whole and makes sense. Most of their findings come from reading it."""

from collections.abc import Iterator

from reviewplan.base import limits
from reviewplan.base.wording import plural, stated_percent
from reviewplan.design.cells import effort_of, sized_rows, stated_shares
from reviewplan.design.model import Design
from reviewplan.design.solve import fixed_total
from reviewplan.rules.case import Case
from reviewplan.rules.registry import Finding, rule


def _from_reading(case: Case, name: str) -> Iterator[Finding]:
    for problem in case.draft.problems:
        if problem.rule == name:
            yield Finding(problem.span, problem.message, problem.hint, problem.label, problem.fix)


@rule("error", clause=2)
def syntax(case: Case) -> Iterator[Finding]:
    """The text is not a plan.

    A plan has one statement a line, and is saved as UTF-8. Reading goes on at the next statement, so one run
    shows every mistake, up to 100.

    Refused:
        teir moderate
    Accepted:
        tier moderate
    """
    return _from_reading(case, "syntax")


@rule("error", clause=2)
def missing_declaration(case: Case) -> Iterator[Finding]:
    """A required statement is absent, a rubric is empty, or its file cannot be read.

    What is decided after seeing the data can be decided to suit it. Every plan needs a title, a population and
    a rubric. A measurement also needs a tier or a precision, and `double_code`. Triage needs `review`, unless
    it lists its ids.

    Refused:
        rubric { }
    Accepted:
        rubric { criterion correct "Is the answer correct?" }
    """
    return _from_reading(case, "missing-declaration")


@rule("error", clause=2)
def duplicate_declaration(case: Case) -> Iterator[Finding]:
    """A statement, stratum, criterion or reviewer appears twice, or both `tier` and `precision` do.

    A reader could not tell which one holds. Names that differ only in letter case are the same name, and a
    criterion cannot be named for one of a sheet's own columns.

    Refused:
        tier moderate
        precision ±3pp at 95%
    Accepted:
        precision ±3pp at 95%
    """
    return _from_reading(case, "duplicate-declaration")


@rule("error", clause=2, at_draw=True)
def out_of_range(case: Case) -> Iterator[Finding]:
    """A number makes no sense, or passes a stated limit.

    The limits are 1 MiB for a plan or rubric, 1,000 strata, 100 criteria, conditions 32 deep, numbers of 15
    digits, and a sample of 100,000. The strata's own counts and floors must also fit within a plan's `review`.

    Refused:
        precision ±0.1pp at 99%
    Accepted:
        precision ±1pp at 99%
    """
    yield from _from_reading(case, "out-of-range")
    if (design := case.design) is None:
        return
    plan, size, total = case.plan, design.sample_size, fixed_total(case.plan)
    if plan.review and total != plan.review:
        message = f"`select` lists {plural(total or 0, 'id')}, not {plan.review:,}"
        yield Finding(case.at("review"), message, "remove this line", fix=case.rewrite("review", ""))
    elif size > limits.SAMPLE:
        goal = design.driver if any(s.sample_size for s in design.strata if not s.is_census) else "fixed"
        topic = {"claim": "claim", "detect": "detect", "precision": "target"}.get(goal)
        yield Finding(
            case.at(topic) if topic else case.at("strata", "target"),
            f"this takes a sample past the limit of {limits.SAMPLE:,} reviews",
            "ask for less: halving a half-width, or the gap to be shown, takes four times the reviews"
            if topic
            else "ask for less, or sample the large strata in place of a census",
        )
    elif total and size > total:
        yield Finding(
            case.at("review", "select"),
            f"the strata's own counts and floors come to {size:,} reviews, more than {total:,}",
            f"write `review {size:_}`, or lower them",
            fix=case.rewrite("review", f"review {size:_}"),
        )
    elif _reviews_nothing(design):
        yield Finding(case.at("strata"), "no stratum is reviewed", "take `unreviewed` off at least one")
    elif total and size < total and design.driver != "census":
        yield Finding(
            case.at("review"),
            f"the strata's own counts come to {size:,} reviews, and no stratum can take the rest of {total:,}",
            "remove this line, or change a stratum's `review` to `min`",
            fix=case.rewrite("review", ""),
        )


def _reviews_nothing(design: Design) -> bool:
    """Until the strata's sizes are known, the unwritten `otherwise` may have items."""
    strata = design.plan.strata
    if strata and design.provisional:
        return all(effort_of(strata, row).unreviewed for row in (*strata.rows, None))
    return all(stratum.unreviewed for stratum in design.strata if stratum.share)


@rule("error", clause=1)
def mixed_populations(case: Case) -> Iterator[Finding]:
    """There is a second population.

    A sound question can get a wrong answer, and a wrong key can make a right answer look bad. One rate over
    both describes neither, so each population has its own plan.

    Refused:
        population eval_questions "The questions"
        population eval_results "The answers"
    Accepted:
        population eval_results "The answers"
    """
    return _from_reading(case, "mixed-populations")


@rule("error", clause=10, reads="strata items population")
def shares_do_not_add_up(case: Case) -> Iterator[Finding]:
    """Shares miss 100% by more than their rounding, or the strata's items miss the population's.

    The overall rate weights each stratum by its share, so every item must be in one. A single row without a
    size takes what the others leave.

    Refused:
        strata by task {
          chat    share 70%
          search  share 20%
        }
    Accepted:
        strata by task {
          chat       share 70%
          search     share 20%
          otherwise  share 10%
        }
    """
    if not (gap := case.share_gap):
        shares = stated_shares(case.plan)
        if case.plan.strata and sum(share for share in shares if share) >= 1:
            for row, sized in zip(case.plan.strata.rows, sized_rows(case.plan.strata), strict=True):
                if not (sized.share or sized.items or row.takes_rest):
                    message = f"the other strata leave nothing for `{row.name}`"
                    yield Finding(
                        case.at(f"stratum {row.name}"), message, "give it a share, and lower theirs"
                    )
        return
    assert case.plan.strata
    rows, items = sized_rows(case.plan.strata), case.plan.population.items
    if items and not any(row.share for row in rows):
        message = f"the strata hold {round(items * (1 + gap)):,} items, and the population {items:,}"
        amount, option = plural(round(items * abs(gap)), "item"), f"items {round(items * abs(gap)):_}"
    else:
        message = f"the shares add up to {stated_percent(round(1 + gap, 6))}, not 100%"
        amount = stated_percent(round(abs(gap), 6))
        option = f"share {amount}"
    if gap > 0:
        hint = f"take {amount} off them"
    elif any(row.takes_rest for row in case.plan.strata.rows):
        hint = f"add {amount} to them"
    else:
        hint = f"add {amount} to them, or add the row `otherwise {option}`"
    yield Finding(case.at("strata"), message, hint)
