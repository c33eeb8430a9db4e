import os
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
lazy from playwright.sync_api import sync_playwright

from reviewplan.cli.main import reviewplan

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A test may skip for want of a browser or a server, but never in CI."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared():
    """The folder of reference values and public data, which is not part of the repository."""
    folder = os.environ.get("REVIEWPLAN_SHARED")
    if not folder:
        pytest.skip("REVIEWPLAN_SHARED is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder outside git."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    return tmp_path


@pytest.fixture
def git(folder, monkeypatch):
    """Makes the current folder a repository, and runs git in it."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")

    def run(*arguments):
        return subprocess.run(
            ["git", *map(str, arguments)], check=True, capture_output=True, text=True
        ).stdout

    run("init", "-q", "-b", "main")
    return run


@pytest.fixture
def cli():
    """Runs the command in this process. A traceback fails the test."""
    return lambda *arguments: CliRunner().invoke(
        reviewplan, list(map(str, arguments)), catch_exceptions=False
    )
