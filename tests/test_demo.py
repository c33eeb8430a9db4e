import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DEMO = [sys.executable, ROOT / "examples/demo/run.py"]
FIRST_RUN = "reviews/support/runs/2027-W01"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    subprocess.run([*DEMO, folder / "repository", "--docs", folder / "docs"], check=True)
    return folder


def without_commit(path):
    """The registering commit's id moves with any rewording of the protocol."""
    return re.sub(r"commit [0-9a-f]{12}", "commit", path.read_text("utf-8"))


@pytest.mark.parametrize(
    "name", ["example-report.md", "example-report/overall.svg", "example-report/strata.svg"]
)
def test_the_example_in_the_docs_is_current(demo, name):
    assert without_commit(ROOT / "docs" / name) == without_commit(demo / "docs" / name), (
        "run `python examples/demo/run.py build/demo --docs docs`, and raise METHOD if a blank's text changed"
    )


def test_the_report_says_that_it_is_simulated(demo):
    assert (
        "simulated data and ratings" in (demo / "docs/example-report.md").read_text("utf-8").splitlines()[1]
    )


def test_the_demo_leaves_other_peoples_files_alone(tmp_path):
    (tmp_path / "mine.txt").touch()
    assert subprocess.run([*DEMO, tmp_path], check=False).returncode == 1
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_the_tutorial_runs_and_reaches_the_demos_result(demo, git, folder):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.DOTALL)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "TMPDIR": str(folder)}
    done = subprocess.run(
        ["bash", "-ec", "".join(blocks)], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "no change shown since 2027-W01" in done.stdout
    (followed,) = folder.glob(f"*/{FIRST_RUN}/results.json")
    ours, demos = (
        json.loads(p.read_bytes()) for p in (followed, demo / "repository" / FIRST_RUN / "results.json")
    )
    assert ours["strata"] == demos["strata"]
    assert (
        min(ours["strata"], key=lambda s: 2 if s["estimate"] is None else s["estimate"])["name"] == "billing"
    )
