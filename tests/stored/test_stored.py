"""What a release stored opens, whole, in every later one. Nothing in the folders here is ever changed."""

import json
import shutil
from pathlib import Path

import pytest

FORMATS = sorted(Path(__file__).parent.glob("format-*"))
COUNTS = ("population", "sampled", "acceptable", "unacceptable", "unknown", "unrated")


def counts():
    overall = json.loads(Path("answers/runs/main/results.json").read_bytes())["overall"]
    return [overall[key] for key in COUNTS]


@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.name)
def test_a_stored_run_verifies_gets_its_sheets_back_and_reports(stored, folder, cli):
    shutil.copytree(stored, folder, dirs_exist_ok=True)
    before = counts()
    verified = cli("verify")
    assert (verified.exit_code, "drawing again gives the same sample" in verified.output) == (0, True)
    for command in ("draw", "collect", "report", "trend"):
        assert cli(command, "answers.rplan").exit_code == 0
    assert counts() == before
