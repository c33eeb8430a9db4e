"""Runs the Action's own steps as GitHub's runner would, in a shallow clone of a branch."""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from support.plans import ROOT, whole_plan

STEPS = [step for step in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"] if "run" in step]
HOSTILE = "$(touch pwned) `touch pwned`; x"


def test_the_action_and_the_gitlab_job_are_valid_by_their_schemas(tmp_path):
    blocks = re.findall(
        r"```yaml\n(.*?)```", (ROOT / "docs/pull-requests.md").read_text(encoding="utf-8"), re.DOTALL
    )
    files = {"github-actions": ROOT / "action.yml"}
    for schema, sign in (("github-workflows", "runs-on"), ("gitlab-ci", "codequality")):
        files[schema] = tmp_path / f"{schema}.yml"
        files[schema].write_text(next(block for block in blocks if sign in block))
    for schema, path in files.items():
        subprocess.run(
            [sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{schema}", path],
            check=True,
        )


def test_no_expression_is_pasted_into_a_script():
    assert not [step["name"] for step in STEPS if "${{" in step["run"]]


def test_the_steps(project, git, cli, folder, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("runner")
    runner = {
        "RUNNER_TEMP": str(scratch),
        "GITHUB_ACTION_PATH": str(project),
        "GITHUB_OUTPUT": str(scratch / "output"),
        "GITHUB_STEP_SUMMARY": str(scratch / "summary"),
    }
    context = {
        "steps.python.outputs.python-path": sys.executable,
        "inputs.path": HOSTILE,
        "inputs.strict": "false",
    }

    def run(step, cwd):
        variables = {name: context[value.strip("${} ")] for name, value in step["env"].items()}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(
            command, cwd=cwd, env=os.environ | runner | variables, capture_output=True, text=True, check=False
        )

    def push(text, *, compiled):
        Path(HOSTILE).mkdir(exist_ok=True)
        Path(HOSTILE, f"{HOSTILE}.rplan").write_text(text)
        if compiled:
            cli("compile")
        git("add", "-A")
        git("commit", "-m", "Plan")
        clone = tmp_path_factory.mktemp("clone")
        git("clone", "--depth=1", folder.as_uri(), clone)
        return clone

    push(whole_plan(), compiled=True)
    context["inputs.base"] = git("rev-parse", "HEAD").strip()
    git("checkout", "-b", "topic")
    text = whole_plan("double_code 5%", f'plan "{HOSTILE}"', "tier high")
    stale = push(text, compiled=False)

    install, *checks = STEPS
    assert (done := run(install, stale)).returncode == 0, done.stderr
    context["steps.install.outputs.reviewplan"] = (scratch / "output").read_text().strip().partition("=")[2]
    summary, check, compiled = (run(step, stale) for step in checks)
    assert (summary.returncode, check.returncode, compiled.returncode) == (0, 0, 1)
    assert "738 → 1,060 reviews" in (scratch / "summary").read_text()
    assert f"::warning file={HOSTILE}/{HOSTILE}.rplan,line=1," in check.stdout
    assert "::error::Compiled files are stale" in compiled.stdout

    fresh = push(text, compiled=True)
    assert [run(step, fresh).returncode for step in checks] == [0, 0, 0]
    context |= {"inputs.strict": "true", "inputs.base": "0" * 40}
    assert [run(step, fresh).returncode for step in checks] == [0, 1, 0]
    assert not [*stale.rglob("pwned"), *fresh.rglob("pwned")]
