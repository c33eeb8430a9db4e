"""The filled report as one HTML file that needs nothing else."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from reviewplan.plan.model import Plan
from reviewplan.render.environment import render
from reviewplan.render.report.summary import cautions, unjudged_critical
from reviewplan.review.gates import against_claim
from reviewplan.review.results import Results


def report_page(markdown: str, figures: Mapping[str, str], plan: Plan, results: Results) -> str:
    """Made from the Markdown, so that the two cannot disagree."""

    def figure(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
        return figures.get(str(tokens[index].attrs["src"]), "").strip()

    def heading(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
        """With the anchor that GitHub gives it."""
        tag, anchor = tokens[index].tag, re.sub(r"\W+", "-", tokens[index + 1].content.lower())
        return f'<h2 id="{anchor}">' if tag == "h2" else f"<{tag}>"

    converter = MarkdownIt("js-default")
    converter.add_render_rule("image", figure)
    converter.add_render_rule("heading_open", heading)
    converter.add_render_rule("table_open", lambda *_: '<div class="table" tabindex="0"><table>\n')
    converter.add_render_rule("table_close", lambda *_: "</table></div>\n")
    body = converter.render(re.sub(r"\A<!--.*-->", "", markdown))
    tones = _tones(plan, results)
    return render("report/report.html.j2", title=plan.title, body=Markup(body), results=results, tones=tones)


def _tones(plan: Plan, results: Results) -> Iterator[str]:
    """A colour for each line of the summary, in the skeleton's order."""
    yield "warn" if results.overall.unrated else "link"
    if results.claim:
        yield "bad" if results.claim.verdict == "refuted" else "warn" if against_claim(results) else "good"
    if any(criterion.critical for criterion in plan.rubric):
        standing = any(failure.standing for failure in results.critical_failures)
        unsure = results.overall.unrated or results.uncounted_critical or unjudged_critical(plan, results)
        yield "bad" if standing else "faint" if unsure else "good"
    yield "warn" if any(cautions(results)) else "good"
    yield "link"


def opening_lines(markdown: str) -> list[str]:
    """The summary under a report's title, as plain text."""
    tokens = MarkdownIt("js-default").parse(markdown.partition("\n## ")[0])
    return [
        "".join(child.content for child in token.children or ())
        for token in tokens
        if token.type == "inline" and token.level > 1
    ]
