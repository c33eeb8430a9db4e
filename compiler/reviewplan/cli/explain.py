import textwrap

import click

from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import closest
from reviewplan.cli.terminal import example, format_option, say, say_json
from reviewplan.rules.checking import ALL_RULES
from reviewplan.rules.pages import page, standing
from reviewplan.rules.registry import Rule


def _complete(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in ALL_RULES if name.startswith(typed)]


@click.command("explain", epilog=example("reviewplan explain percentage-policy"))
@click.argument("rule", required=False, shell_complete=_complete)
@format_option
def command(rule: str | None, output_format: str) -> None:
    """Say what a rule asks and why, or list the rules."""
    if rule and rule not in ALL_RULES:
        guess = closest(rule, ALL_RULES)
        hint = f"did you mean `{guess}`?" if guess else "`reviewplan explain` lists them"
        raise ReviewplanError(f"there is no rule called `{rule}`", hint)
    if output_format == "json":
        say_json(_as_json(ALL_RULES[rule]) if rule else [_as_json(known) for known in ALL_RULES.values()])
    elif rule:
        _say_page(ALL_RULES[rule])
    else:
        for known in ALL_RULES.values():
            say(f"{click.style(known.name.ljust(23), bold=True)}{known.severity:9}{page(known).summary}")


def _say_page(rule: Rule) -> None:
    summary, reason, bad, good = page(rule)
    paragraphs = [
        click.style(rule.name, bold=True),
        *(textwrap.fill(p, 90) for p in (summary, reason, standing(rule))),
    ]
    for heading, colour, text in (("Not this:", "red", bad), ("But this:", "green", good)):
        paragraphs.append(f"{click.style(heading, fg=colour, bold=True)}\n{textwrap.indent(text, '    ')}")
    say("\n\n".join(paragraphs))


def _as_json(rule: Rule) -> dict[str, object]:
    facts = {"rule": rule.name, "severity": rule.severity, "clause": rule.clause, "waivable": rule.waivable}
    return facts | page(rule)._asdict()
