import shutil
import subprocess

import pytest

from support.plans import ROOT


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A git repository of the project's files as they are now, committed or not."""
    copy = tmp_path_factory.mktemp("project")
    for name in ("compiler", "grammar", "templates", "schemas"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml", "action.yml"):
        shutil.copy(ROOT / name, copy)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "-A"], [*identity, "commit", "-m", "Project"]):
        subprocess.run(["git", *arguments], cwd=copy, check=True, capture_output=True)
    return copy
