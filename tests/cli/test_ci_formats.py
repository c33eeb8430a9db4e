import json
from pathlib import Path

import pytest
from sarif_pydantic import Sarif

from support.plans import whole_plan


@pytest.fixture
def in_subfolder(git, monkeypatch):
    Path("my plans").mkdir()
    monkeypatch.chdir("my plans")
    Path("a,b%.rplan").write_text(
        whole_plan("double_code 5%", "budget 5 ratings", "budget 5 ratings", "budget 5 ratings")
    )


def test_github_escapes_what_its_runner_would_misread(in_subfolder, cli):
    assert cli("check", "--format", "github").stdout.splitlines()[0] == (
        "::warning file=my plans/a%2Cb%25.rplan,line=1,endLine=1,col=1,endColumn=15,"
        "title=reviewplan%3A low-double-coding::only 5%25 is rated twice (37 pairs).%0A"
        "Help: write `double_code 10%25`, which takes 37 more ratings"
    )


def test_sarif(in_subfolder, cli):
    (run,) = Sarif.model_validate_json(cli("check", "--format", "sarif").stdout).runs
    first = run.results[0]
    place = first.locations[0].physical_location
    assert (first.rule_id, run.tool.driver.rules[first.rule_index].id) == ("low-double-coding",) * 2
    assert place.artifact_location.uri == "my%20plans/a%2Cb%25.rplan"
    assert (place.region.start_line, place.region.start_column, place.region.end_column) == (1, 1, 15)


def test_gitlab_keeps_equal_findings_apart_and_follows_them_when_lines_move(in_subfolder, cli):
    def issues():
        return json.loads(cli("check", "--format", "gitlab").stdout)

    before = issues()
    assert len({issue["fingerprint"] for issue in before}) == len(before) == 4
    assert [issue["severity"] for issue in before] == ["minor", "major", "major", "major"]
    assert before[0]["location"] == {"path": "my plans/a,b%.rplan", "lines": {"begin": 1, "end": 1}}
    plan = Path("a,b%.rplan")
    plan.write_text("\n" + plan.read_text())
    assert [issue["fingerprint"] for issue in issues()] == [issue["fingerprint"] for issue in before]
