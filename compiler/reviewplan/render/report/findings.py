"""The findings as a page and as a table. Both hold items' text and notes, and are never committed."""

from collections import Counter
from collections.abc import Mapping, Sequence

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
    page = render(
        "report/findings.html.j2",
        plan=run.plan,
        results=results,
        findings=findings,
        failures=Counter(name for finding in findings for name in finding.failed),
        has_text=has_text,
        attachments=attachments,
        content_html=content_html,
        attachment_html=attachment_html,
    )
    return printable(page).encode()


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
