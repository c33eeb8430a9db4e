"""What a sheet tells its reader of the protocol."""

from reviewplan.render.protocol import GUIDANCE
from reviewplan.review.sheet import Sheet

_UNKNOWN = (
    "Choose unknown only when you cannot judge, for want of evidence, language or expertise. "
    "Decide close calls."
)
_REVIEWER = (
    "Answer every question for every item, as it is written. One fail makes the item unacceptable.",
    _UNKNOWN,
    "Work alone: do not discuss items, look at anyone else's sheet, or ask a model for the verdict.",
)
_CRITICAL = "A failure on a question marked critical is followed up, so say in the note what you saw."
_TRIAGE = "These items were picked to find defects, so expect more failures than usual."
_ADJUDICATOR = (
    "Where two reviewers differ, read the item yourself and decide. "
    "What they agree on stands unless you change it.",
    _UNKNOWN,
)
_DISPOSITION = (
    "A critical failure needs a disposition: fixed if its cause is mended, tracked if a ticket follows it, "
    "or accepted if the team will live with it. This does not change the item's verdict."
)


def instructions(sheet: Sheet) -> list[str]:
    has_critical = any(criterion.critical for criterion in sheet.plan.rubric)
    guidance = GUIDANCE[sheet.plan.population.kind]
    if sheet.is_adjudication:
        return [guidance, *_ADJUDICATOR, *[_DISPOSITION] * has_critical]
    return [guidance, *_REVIEWER, *[_CRITICAL] * has_critical, *[_TRIAGE] * sheet.plan.is_triage]
