"""The findings as a page and as a table. Both hold items' text and notes, and are never committed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from markupsafe import Markup

from reviewplan.plan.model import Criterion
from reviewplan.render.environment import render
from reviewplan.render.sheets.content import attachment_html, content_html
from reviewplan.render.sheets.grid import columns, csv_bytes
from reviewplan.render.sheets.text import printable
from reviewplan.review.findings import Finding
from reviewplan.review.model import ADJUDICATOR, Run
from reviewplan.review.results import Results
from reviewplan.review.sheet import Attachment
from reviewplan.review.workload import stamped_sheet

FINDINGS_PAGE = "findings.html"
FINDINGS_TABLE = "findings.csv"


def findings_page(
    run: Run,
    results: Results,
    findings: Sequence[Finding],
    attachments: Mapping[str, Attachment],
    has_text: bool,
) -> bytes:
    @cache
    def faults(*levels: tuple[str, str]) -> Markup:
        return _faults(run.plan.rubric, dict(levels))

    page = render(
        "report/findings.html.j2",
        plan=run.plan,
        results=results,
        findings=findings,
        failures=Counter(name for finding in findings for name in finding.failed),
        has_text=has_text,
        faults=lambda opinion: faults(*opinion.levels.items()),
        attachments=attachments,
        content_html=content_html,
        attachment_html=attachment_html,
    )
    return printable(page).encode()


def _faults(rubric: Sequence[Criterion], levels: Mapping[str, str]) -> Markup:
    """The parts of one person's rating that did not pass."""
    faults = [
        Markup('<span class="{}">{}: {}</span>').format(level.outcome, criterion.name, level.name)
        for criterion in rubric
        if (level := criterion.level(levels.get(criterion.name, ""))) and level.outcome != "pass"
    ]
    return Markup(", ").join(faults) or Markup("found no fault" if levels else "")


def findings_table(run: Run, findings: Sequence[Finding]) -> bytes:
    # The adjudicator's sheet already lays out an item's text, with everyone's ratings and notes.
    sheet = stamped_sheet(run, ADJUDICATOR, [finding.shown for finding in findings])
    shown = [column for column in columns(sheet) if column.role == "shown" and any(column.cells)]
    header = [
        "item",
        "id",
        "stratum",
        "item_verdict",
        "failed_criteria",
        "unknown_criteria",
        "critical_failures",
    ]
    rows = (
        [*_facts(finding), *(column.cells[index] for column in shown)]
        for index, finding in enumerate(findings)
    )
    return csv_bytes([[*header, "disposition", "ticket", *(column.name for column in shown)], *rows])


def _facts(finding: Finding) -> list[str]:
    state = finding.state
    return [
        state.item.item,
        state.item.id,
        state.item.stratum,
        state.verdict or "unrated",
        ", ".join(finding.failed),
        ", ".join(finding.unknown),
        ", ".join(f"{name} ({status})" for name, status in state.critical),
        state.disposition or "",
        state.ticket or "",
    ]
