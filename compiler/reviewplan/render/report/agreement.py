"""The blanks of a report's section on agreement."""

from collections.abc import Iterator

from reviewplan.base.wording import listing, plural
from reviewplan.render.markdown import markdown_text
from reviewplan.render.report.phrases import NOTHING, rate, span
from reviewplan.review.results import Agreed, Results


def agreement_blanks(results: Results) -> dict[str, str]:
    rows = {"the verdict": results.agreement} | {
        f"“{markdown_text(name)}”": row for name, row in results.agreement.criteria.items()
    }
    blanks = {
        "agreement_summary": _summary(results),
        "agreement_notes": " ".join(_notes(rows)) or "Read them beside the plain share agreed.",
    }
    for index, row in enumerate(rows.values()):
        blanks[f"agreed_{index}"] = rate(row.observed)
        blanks[f"interval_{index}"] = span(row.lower, row.upper)
        for name, value in ("kappa", row.kappa), ("ac1", row.ac1), ("alpha", row.alpha):
            blanks[f"{name}_{index}"] = _coefficient(value) if row.pairs else NOTHING
    return blanks


def _summary(results: Results) -> str:
    agreement = results.agreement
    if not agreement.pairs:
        return "No item has both its ratings yet."
    counts = f"{agreement.agreed:,} of {plural(agreement.pairs, 'item')}"
    return f"The two gave the same verdict on **{counts}**{', which is low' if agreement.is_low else ''}."


def _coefficient(value: float | None) -> str:
    if value is None:
        return "undefined"
    # Only perfect agreement may read as 1.
    return f"{value if value == 1 else min(value, 0.99):z.2f}".replace("-", "−")


def _notes(rows: dict[str, Agreed]) -> Iterator[str]:
    if undefined := [name for name, row in rows.items() if row.pairs and row.kappa is None]:
        yield (
            f"Kappa and alpha are undefined on {listing(undefined, most=5)}: every rating was the same, "
            "so there is nothing to tell skill from luck. That is no fault."
        )
    if skewed := [name for name, row in rows.items() if _kappa_misleads(row)]:
        yield (
            f"Kappa is low beside a high AC1 on {listing(skewed, most=5)}. When nearly all items get "
            "the same rating, a few disagreements sink kappa, so that alone does not mean a bad rubric."
        )


def _kappa_misleads(row: Agreed) -> bool:
    if row.kappa is None or row.ac1 is None or row.is_low:
        return False
    return row.kappa < 0.6 and row.ac1 - row.kappa > 0.2
