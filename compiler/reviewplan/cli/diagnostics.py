"""Diagnostics for a terminal."""

from collections.abc import Iterable, Mapping

import click

from reviewplan.base.diagnostics import Diagnostic
from reviewplan.base.names import display_width
from reviewplan.rules.standard import CLAUSES

_COLOURS = {"error": "red", "warning": "yellow"}
_WINDOW = 120


def diagnostics_as_text(diagnostics: Iterable[Diagnostic], texts: Mapping[str, str]) -> str:
    lines = {name: text.split("\n") for name, text in texts.items()}
    return "\n\n".join(_render(found, lines.get(found.span.file, [])) for found in diagnostics)


def _render(found: Diagnostic, lines: list[str]) -> str:
    span, colour = found.span, _COLOURS[found.severity]
    number = str(span.line)
    margin = " " * (len(number) + 1)
    bar = click.style("|", fg="blue", bold=True)
    heading = click.style(f"{found.severity}[{found.rule}]", fg=colour, bold=True)
    rendered = [
        heading + click.style(f": {found.message}", bold=True),
        f"{margin}{click.style('-->', fg='blue', bold=True)} {span.file}:{span.line}:{span.column}",
    ]
    if span.line <= len(lines) and (line := lines[span.line - 1]).strip():
        start, end = span.column - 1, span.end_column - 1 if span.end_line == span.line else len(line)
        left = max(0, start - _WINDOW // 2) if len(line) > _WINDOW else 0
        right = left + _WINDOW
        before, marked, after = (
            "…" * bool(left) + line[left:start],
            line[start : min(end, right)],
            line[end:right],
        )
        carets = click.style(
            f"{'^' * max(display_width(marked), 1)} {found.label}".rstrip(), fg=colour, bold=True
        )
        shown = _printable(before + marked + after) + "…" * (len(line) > right)
        rendered += [
            f"{margin} {bar}",
            f" {click.style(number, fg='blue', bold=True)} {bar} {shown}",
            f"{margin} {bar} {' ' * display_width(before)}{carets}",
            f"{margin} {bar}",
        ]
    if found.clause:
        rendered.append(f"{margin} = standard, clause {found.clause}: {CLAUSES[found.clause]}")
    rendered.append(f"{margin} = {click.style('help', bold=True)}: {found.hint}")
    return "\n".join(rendered)


def _printable(text: str) -> str:
    return text.replace("\t", " ").replace("\x1b", "\ufffd")
