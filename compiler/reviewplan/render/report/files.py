"""Every committed file of a report."""

from reviewplan.base.records import json_document
from reviewplan.render.report.blanks import blanks
from reviewplan.render.report.figures import figures
from reviewplan.render.report.page import report_page
from reviewplan.render.report.skeleton import fill
from reviewplan.review.model import Run
from reviewplan.review.results import Results

RESULTS = "results.json"
REPORT = "report.md"
PAGE = "report.html"


def committed_files(run: Run, skeleton: str, results: Results) -> dict[str, str]:
    """By name, with the results last: they are written last, and so vouch for the rest."""
    markdown = fill(skeleton, blanks(run.plan, run.draw, results))
    drawn = figures(run.plan, results)
    page = report_page(markdown, drawn, run.plan, results)
    return drawn | {REPORT: markdown, PAGE: page, RESULTS: json_document(results)}
