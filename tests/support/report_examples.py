"""Runs built in memory. Ratings are letters: "pf" passes the first criterion and fails the second."""

from dataclasses import replace

from reviewplan.app.plans import design_of_text
from reviewplan.plan.digest import plan_digest, rubric_digest
from reviewplan.render.report.files import committed_files
from reviewplan.render.report.skeleton import skeleton
from reviewplan.review.analysis import analyse
from reviewplan.review.model import Draw, DrawnStratum, Rating, Run, SampledItem
from reviewplan.review.verdicts import item_states

RUBRIC = 'rubric {\ncriterion right "Is it right?"\ncritical criterion safe "Is it safe?"\n}'
LEVELS = {"p": "pass", "f": "fail", "u": "unknown"}


def design(lines="tier low\ndouble_code 10%", *, title="Replies", rubric=RUBRIC):
    return design_of_text(f'plan """{title}"""\npopulation eval_results "Every reply"\n{rubric}\n{lines}\n')


def rating(item_id, reviewer, letters, **more):
    """A dash leaves its criterion blank."""
    levels = {name: LEVELS[x] for name, x in zip(("right", "safe"), letters, strict=True) if x != "-"}
    return Rating(item_id, reviewer, levels, **more)


def make_run(strata, solved=None, *, more=(), **draw):
    """`strata` maps a name to its population and its items' ratings, such as "pp" or, for two, "pp fp".

    Items are called NAME0, NAME1 and so on. Ana rates first, and Bo second.
    """
    plan = (solved or design()).plan
    sample, ratings = [], []
    for name, (_, items) in strata.items():
        for index, letters in enumerate(items):
            given = dict(zip(("ana", "bo"), letters.split(), strict=False))
            sample.append(SampledItem(f"{name}{index}", f"k{len(sample)}", name, "0" * 64, tuple(given)))
            ratings += (rating(sample[-1].id, who, said) for who, said in given.items() if said != "--")
    drawn = tuple(
        DrawnStratum(name, size, len(items), "out of reach" if size and not items else None)
        for name, (size, items) in strata.items()
    )
    digests = (plan_digest(plan), rubric_digest(plan), "same items")
    usual = Draw(1, "plan", "main", 1, "seed", *digests, drawn, 0, ("ana", "bo"), None, "c0ffee" * 6)
    return Run(plan, replace(usual, **draw), tuple(sample), (*ratings, *more))


def results_of(strata, solved=None, *, others=(), **options):
    run = make_run(strata, solved, **options)
    return analyse(run, item_states(run), others)


def files_of(strata, solved=None, *, others=(), **options):
    solved = solved or design()
    run = make_run(strata, solved, **options)
    return committed_files(run, skeleton(solved), analyse(run, item_states(run), others))
