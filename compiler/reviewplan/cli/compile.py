from pathlib import Path
lazy import shlex

import click

from reviewplan.app.compile import Compilation, compile_plans
from reviewplan.cli.findings import (
    all_diagnostics,
    as_json,
    say_findings,
    staged_option,
    tally,
)
from reviewplan.cli.terminal import example, format_option, paths_argument, say, say_json


@click.command(
    "compile", epilog=example("reviewplan compile reviews/support.rplan", "reviewplan compile --check")
)
@paths_argument
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file is stale or missing.")
@click.option("--hook", is_flag=True, help="Write, and fail if a file changed or git does not track it.")
@format_option
@staged_option
def command(paths: tuple[Path, ...], check: bool, hook: bool, output_format: str, staged: bool) -> None:
    """Solve plans and write their protocol, config and skeleton.

    The files go in a folder beside the plan, of the same name. A PATH is a plan, a folder, or a rubric, which
    stands for the plans that use it. With none, every plan under the current folder is compiled.
    """
    if check and hook:
        raise click.UsageError("--check writes nothing and --hook writes: choose one")
    done = compile_plans(paths, write=not check, hook=hook, staged=staged)
    if output_format == "json":
        say_json(_as_json(done))
    elif done.plans:
        _say(done, check=check, hook=hook)
    elif not staged:
        say("No plans here. `reviewplan init` writes one.")
    has_errors = any(checked.has_errors for checked in done.plans.values())
    if has_errors or done.untracked or (done.changed and (check or hook)):
        raise click.exceptions.Exit(1)


def _say(done: Compilation, *, check: bool, hook: bool) -> None:
    say_findings(done.plans)
    lines = [f"  {'stale' if check else 'wrote'} {path}" for path in done.changed]
    lines.append(f"Checked {tally(done.plans)}")
    if check and done.changed:
        lines.append("Run `reviewplan compile`, and commit what it writes.")
    elif hook and (to_add := [*done.changed, *done.untracked]):
        folders = shlex.join(dict.fromkeys(path.parent.as_posix() for path in to_add))
        lines.append(f"Add the compiled files, and commit again: git add -- {folders}")
    elif not done.changed and not any(checked.has_errors for checked in done.plans.values()):
        lines.append("The compiled files are up to date.")
    say("\n".join(lines))


def _as_json(done: Compilation) -> dict[str, object]:
    return {
        "plans": [
            {
                "file": path.as_posix(),
                "sample_size": design.sample_size,
                "double_coded": design.double_coded,
                "ratings": design.ratings,
                "provisional": design.provisional,
            }
            for path, checked in done.plans.items()
            if (design := checked.design) and not checked.has_errors
        ],
        "changed": [path.as_posix() for path in done.changed],
        "untracked": [path.as_posix() for path in done.untracked],
        "diagnostics": [as_json(found) for found in all_diagnostics(done.plans)],
    }
