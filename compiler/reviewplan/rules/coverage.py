"""Rules on whether the sample stands for the whole population."""

import re
from collections.abc import Iterator

from reviewplan.base.wording import listing, percent, plural
from reviewplan.design.cells import PROPORTIONAL, effort_of, stated_shares
from reviewplan.plan.model import Field, field_name, field_words
from reviewplan.rules.case import Case
from reviewplan.rules.registry import Finding, rule

FEWEST_REVIEWS = 25

_OUTCOME = (
    r"\b(err|errors?|errored|exceptions?|status|scores?|grade|rating|verdict|outcome|success|successful|succeeded"
    r"|ok|pass|passed|fail|failed|failures?|flaky|skipped|correct|incorrect|accuracy|truncated|timeout|timed out"
    r"|refused|refusal|flagged|(finish|stop|end) reason|(exit|return) code)\b|\bresult$"
)


@rule("error", clause=3, reads="purpose")
def nonrandom_measurement(case: Case) -> Iterator[Finding]:
    """A measurement has `select`.

    Items picked by hand or by suspicion are not like the rest, so no rate among them carries over. They are
    good for finding defects, which is what a triage plan is for.

    Refused:
        tier moderate
        select lowest confidence
    Accepted:
        purpose triage
        select lowest confidence
        review 50
    """
    if "select" in case.draft.places and not case.plan.is_triage:
        yield Finding(
            case.at("select"),
            "chosen items cannot measure a population",
            "remove this line to draw at random, or move it to a second plan with `purpose triage`",
            fix=case.rewrite("select", ""),
        )


@rule("error", clause=3)
def triage_claim(case: Case) -> Iterator[Finding]:
    """A triage plan has a tier, a precision, a claim or `detect`.

    Triage looks where trouble is likeliest. It reports what it found, and nothing about the items it passed over.

    Refused:
        purpose triage
        select lowest confidence
        review 50
        tier low
    Accepted:
        purpose triage
        select lowest confidence
        review 50
    """
    if not case.plan.is_triage:
        return
    message = "triage cannot support a statement about the population"
    hint = "remove this, and measure in a second plan that draws at random"
    for topic in ("target", "claim", "detect"):
        if topic in case.draft.places:
            yield Finding(case.at(topic), message, hint, fix=case.rewrite(topic, ""))
    if "strata" in case.draft.places:
        for row in case.draft.places["strata"].nodes():
            for margin in row.nodes("margin"):
                yield Finding(case.draft.source.span(margin), message, hint)


@rule("waivable error", clause=4, reads="purpose")
def filtered_failures(case: Case) -> Iterator[Finding]:
    """A measurement's `where` tests a field that reviewers see, or one that names an outcome.

    Errored and truncated items are often the worst ones, and leaving them out raises the rate. Scope a review
    by what went in, such as the environment or the date, and never by what came out. Waive this if the field
    only sounds like an outcome.

    Refused:
        population production_output "Every reply of the week" {
          where status == "ok"
        }
    Accepted:
        population production_output "Every reply of the week" {
          where environment == "production"
        }
    """
    population = case.plan.population
    if population.where is None or case.plan.is_triage:
        return
    for field in dict.fromkeys(test.field for test in population.where.tests()):
        seen = any(_overlap(field, shown) for shown in population.show + population.attach)
        if seen or names_outcome(field):
            name = field_name(field)
            yield Finding(
                case.at("where"),
                f"this filters on `{name}`, which {'reviewers judge' if seen else 'names an outcome'}",
                f"remove that test. To see those items apart, give them a stratum with `when {name} …`",
                "may drop failures before they can be drawn",
            )


def _overlap(one: Field, other: Field) -> bool:
    return all(str(a).casefold() == str(b).casefold() for a, b in zip(one, other, strict=False))


def names_outcome(field: Field) -> bool:
    return bool(re.search(_OUTCOME, " ".join(field_words(field))))


@rule("warning", clause=10, reads="purpose", at_draw=True)
def thin_stratum(case: Case) -> Iterator[Finding]:
    """Strata get fewer than 25 reviews, and are no census.

    The overall rate is still sound, but such a stratum's own interval is too wide to show a problem in it.

    Warned of:
        strata by task {
          chat    share 98%
          search  share 2%
        }
    Accepted:
        strata by task {
          chat    share 98%
          search  share 2%  min 25
        }
    """
    if not (case.plan.strata and case.design) or case.plan.is_triage or case.design.unmet:
        return
    strata = [s for s in case.design.strata if not case.design.provisional or s.share is None]
    if thin := [s for s in strata if 0 < s.sample_size < FEWEST_REVIEWS and not s.is_census]:
        extra = sum(min(FEWEST_REVIEWS, s.population or FEWEST_REVIEWS) - s.sample_size for s in thin)
        names = listing((f"{s.name} ({s.sample_size})" for s in thin), most=4)
        rows = {row.name: row for row in case.plan.strata.rows}
        is_plain = all(effort_of(case.plan.strata, rows.get(s.name)) == PROPORTIONAL for s in thin)
        floor = f"`min {FEWEST_REVIEWS}` on {'its row' if len(thin) == 1 else 'their rows'}"
        floor = f"`each min {FEWEST_REVIEWS}`" if is_plain and (len(thin) > 1 or not rows) else floor
        yield Finding(
            case.at(f"stratum {thin[0].name}", "strata"),
            f"{plural(len(thin), 'stratum gets', 'strata get')} fewer than {FEWEST_REVIEWS} reviews: {names}",
            f"{floor} takes {plural(extra, 'more review')}; or merge small strata",
        )


@rule("warning", clause=13, reads="purpose")
def unreviewed_stratum(case: Case) -> Iterator[Finding]:
    """A stratum is not reviewed.

    Its items stay in the population as unknown. The lower bound counts them all as unacceptable and the upper
    bound as acceptable, so the interval grows by the stratum's whole share.

    Warned of:
        strata by suite {
          unit      share 95%
          vendored  share 5%   unreviewed "We cannot change them"
        }
    Accepted:
        strata by suite {
          unit      share 95%
          vendored  share 5%
        }
    """
    strata = case.plan.strata
    if strata is None or case.plan.is_triage or case.share_gap:
        return
    solved = {s.name: s.share for s in case.design.strata} if case.design else {}
    hint = 'review it, even thinly, or accept the width with `waive unreviewed-stratum "reason"`'
    for row, stated in zip(strata.rows, stated_shares(case.plan), strict=True):
        if effort_of(strata, row).unreviewed:
            share = solved.get(row.name) or stated
            adds = (
                f"{percent(share)[:-1]} points" if share else "a point for each 1% of the items that it holds"
            )
            yield Finding(
                case.at(f"stratum {row.name}"),
                f"leaving `{row.name}` unreviewed adds {adds} to the interval",
                hint,
            )
