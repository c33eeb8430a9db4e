"""Real pre-commit installs the package from a git repository, and runs it outside the checkout."""

import subprocess
import sys
from pathlib import Path

from support.plans import whole_plan

HEAVY = {"lark", "jinja2", "jsonschema", "numpy", "scipy", "duckdb", "msgspec"}


def test_the_hooks(project, git, cli, tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("pre-commit")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(home))
    hooks = "[{id: reviewplan-fmt}, {id: reviewplan-check}, {id: reviewplan-compile}]"
    revision = git("-C", project, "rev-parse", "HEAD").strip()
    Path(".pre-commit-config.yaml").write_text(
        f"repos: [{{repo: '{project}', rev: '{revision}', hooks: {hooks}}}]"
    )
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)

    def commit():
        git("add", "-A")
        done = subprocess.run(["git", "commit", "-m", "Plan"], capture_output=True, text=True, check=False)
        return done.returncode, done.stderr

    Path("s.rubric").write_text('rubric { criterion a "A?" }\n')
    Path("a.rplan").write_text(whole_plan('rubric from "s.rubric"', "review 1%"))
    status, output = commit()
    assert (status, "error[percentage-policy]" in output, Path("a").exists()) == (1, True, False), output

    Path("a.rplan").write_text(whole_plan('rubric from "s.rubric"', "double_code 5%"))
    assert (commit()[0], Path("a/protocol.md").exists()) == (1, True)
    status, output = commit()
    assert (status, "warning[low-double-coding]" in output) == (0, True)
    # The wheel's prebuilt parser and templates give what the checkout's own do.
    assert cli("compile", "--check").exit_code == 0

    Path("s.rubric").write_text('rubric{criterion a "Changed?"}')
    assert (commit()[0], commit()[0]) == (1, 0)
    assert "Changed?" in git("show", "HEAD:a/protocol.md")
    assert git("show", "HEAD:s.rubric") == 'rubric { criterion a "Changed?" }\n'

    (python,) = home.glob("repo*/py_env-*/bin/python")
    imports = subprocess.run(
        [python, "-X", "importtime", "-m", "reviewplan", "check"], capture_output=True, text=True, check=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in imports.stderr.splitlines()}
    assert ("click" in loaded, loaded & HEAVY) == (True, set())
    missing_extra = subprocess.run(
        [python, "-m", "reviewplan", "lsp"], capture_output=True, text=True, check=False
    )
    assert (missing_extra.returncode, "`lsp` extra" in missing_extra.stderr) == (2, True)

    Path("s.rubric").unlink()
    status, output = commit()
    assert (status, "error[missing-declaration]" in output) == (1, True)
