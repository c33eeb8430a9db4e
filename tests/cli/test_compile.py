import json
import os
from pathlib import Path

import pytest

import reviewplan
from support.plans import whole_plan
from support.runs import snapshot

RUBRIC = 'rubric { criterion correct "Is it correct?" }\n'


def write(name, *lines):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(whole_plan(*lines), encoding="utf-8")


def findings(cli, *arguments):
    return json.loads(cli("check", "--format", "json", *arguments).stdout)


def test_check_writes_nothing_and_warnings_fail_only_if_strict(folder, cli):
    write("a.rplan", "double_code 5%")
    assert (cli("check").exit_code, cli("check", "--strict").exit_code) == (0, 1)
    assert os.listdir() == ["a.rplan"]  # noqa: PTH208
    (found,) = findings(cli)
    assert {key: found[key] for key in ("rule", "severity", "file", "line", "column")} == {
        "rule": "low-double-coding",
        "severity": "warning",
        "file": "a.rplan",
        "line": 1,
        "column": 1,
    }


def test_a_diagnostic_shows_its_source_clause_and_fix(folder, cli):
    write("a.rplan", 'population production_output "All" { items 2_000 }', "review 1%")
    assert cli("check").output.startswith(
        "error[percentage-policy]: a share of traffic is not a sample size\n"
        "  --> a.rplan:2:8\n"
        "   |\n"
        " 2 | review 1%\n"
        "   |        ^^ 20 reviews of 2,000 items: about ±22 points\n"
        "   |\n"
        "   = standard, clause 5: state a count and a precision\n"
        "   = help: remove this line, and tier moderate solves to 738 reviews\n"
    )


def test_stale_files_are_found_and_line_ends_do_not_make_them_so(folder, cli):
    write("a.rplan")
    assert (cli("compile", "--check").exit_code, Path("a").exists()) == (1, False)
    assert (cli("compile").exit_code, cli("compile", "--check").exit_code) == (0, 0)
    for path in Path("a").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("compile", "--check").exit_code == 0
    write("a.rplan", "tier high")
    assert cli("compile", "--check").exit_code == 1


def test_a_plan_with_an_error_keeps_its_files(folder, cli):
    write("a.rplan")
    cli("compile")
    before = snapshot("a")
    write("a.rplan", "tier high", "review 5")
    assert (cli("compile").exit_code, snapshot("a")) == (1, before)


def test_the_hook_fails_until_the_files_are_added(git, cli):
    write("a.rplan")
    assert [cli("compile", "--hook").exit_code for _ in range(2)] == [1, 1]
    git("add", "-A")
    assert cli("compile", "--hook").exit_code == 0


def test_a_rubric_stands_for_the_plans_that_use_it(git, cli):
    Path("shared.rubric").write_text(RUBRIC)
    write("deep/a.rplan", 'rubric from "../shared.rubric"')
    write("b.rplan")
    assert cli("compile", "shared.rubric").exit_code == 0
    assert (Path("deep/a").exists(), Path("b").exists()) == (True, False)


def test_a_staged_deletion_of_a_rubric_reaches_its_plans_and_no_others(git, cli):
    Path("shared.rubric").write_text(RUBRIC)
    write("a.rplan", 'rubric from "shared.rubric"')
    git("add", "-A")
    git("commit", "-m", "Plan")
    write("draft.rplan", "nonsense")
    assert findings(cli, "--staged") == []
    git("rm", "shared.rubric")
    assert [(found["file"], found["rule"]) for found in findings(cli, "--staged")] == [
        ("a.rplan", "missing-declaration")
    ]


def test_a_faulty_rubric_is_reported_once_in_its_own_file(folder, cli):
    Path("shared.rubric").write_text("rubric {\n  criterion a\n}\n")
    write("a.rplan", 'rubric from "shared.rubric"')
    write("b.rplan", 'rubric from "shared.rubric"')
    assert [(found["file"], found["line"]) for found in findings(cli)] == [("shared.rubric", 2)]


def test_what_is_named_is_never_passed_unchecked(folder, cli):
    write("a.rplan")
    cli("compile")
    write("a.rplan", "review 5")
    Path("unused.rubric").write_text("rubric { }")
    Path("empty").mkdir()
    assert [cli("check", path).exit_code for path in ("a", "unused.rubric", "empty")] == [1, 1, 2]


def test_ignored_and_deleted_plans_are_left_out(git, cli):
    write("gone.rplan", "nonsense")
    write("scratch/a.rplan", "nonsense")
    Path(".gitignore").write_text("scratch/\n")
    git("add", "-A")
    Path("gone.rplan").unlink()
    assert findings(cli) == []


@pytest.mark.parametrize(
    "named", ["../outside.rubric", "link.rubric", "up/outside.rubric", "notes.txt", "pipe.rubric"]
)
def test_a_rubric_comes_only_from_a_regular_file_in_the_repository(named, folder, cli, monkeypatch):
    for name in ("outside.rubric", "repo/notes.txt", "repo/real.rubric", "repo/.git/HEAD"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(RUBRIC)
    monkeypatch.chdir("repo")
    Path("link.rubric").symlink_to("real.rubric")
    Path("up").symlink_to("..")
    os.mkfifo("pipe.rubric")
    write("a.rplan", f'rubric from "{named}"')
    assert [found["rule"] for found in findings(cli, "a.rplan")] == ["missing-declaration"]


@pytest.mark.parametrize("obstacle", ["own file", "linked file", "linked folder", "file for folder"])
def test_compile_overwrites_only_what_it_wrote(obstacle, folder, cli):
    write("a.rplan")
    Path("elsewhere").mkdir()
    Path("elsewhere/kept.md").write_text("Mine")
    if obstacle == "linked folder":
        Path("a").symlink_to("elsewhere")
    elif obstacle == "file for folder":
        Path("a").write_text("Mine")
    else:
        Path("a").mkdir()
        target = Path("a/report-skeleton.md")
        target.write_text("Mine") if obstacle == "own file" else target.symlink_to("../elsewhere/kept.md")
    before = snapshot()
    assert (cli("compile").exit_code, snapshot()) == (2, before)


@pytest.mark.parametrize("name", ["..rplan", ".git.rplan", "a/runs/main.rplan", "a/runs.rplan"])
def test_a_plan_cannot_write_where_it_should_not(name, folder, cli):
    write("a.rplan")
    write(name)
    before = snapshot()
    assert (cli("compile", name).exit_code, snapshot()) == (2, before)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(encoding, folder, cli):
    Path("a.rplan").write_bytes(whole_plan("precision ±5pp at 95%").encode(encoding))
    (found,) = findings(cli)
    assert (found["rule"], found["hint"]) == ("syntax", "save it again as UTF-8")


def test_a_wrong_path_is_a_wrong_call(folder, cli):
    result = cli("check", "absent.rplan")
    assert (result.exit_code, "absent.rplan does not exist" in result.stderr) == (2, True)


def test_compile_plan(folder):
    write("a.rplan")
    design = reviewplan.compile_plan("a.rplan")
    assert (design.sample_size, design.double_coded, design.ratings, Path("a").exists()) == (
        738,
        74,
        812,
        False,
    )
    reviewplan.compile_plan(Path("a.rplan"), write=True)
    assert json.loads(Path("a/sampling.json").read_text())["sample_size"] == 738
    write("a.rplan", "review 1%")
    with pytest.raises(reviewplan.PlanError, match=r"a.rplan:1:8: error\[percentage-policy\]") as raised:
        reviewplan.compile_plan("a.rplan")
    assert [found.rule for found in raised.value.diagnostics] == ["percentage-policy"]
