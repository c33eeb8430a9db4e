import json
from pathlib import Path

import pytest

from support.plans import whole_plan

RUBRIC = 'rubric {\n  criterion a "A?"\n  critical criterion b "B?" { fail minor "Small" }\n}'
STRATA = "strata by t {\na share 90%\nb share 10% min 100\n}"
SCOPED = STRATA.replace("min 100", 'unreviewed "No" when k == 1')


@pytest.fixture
def commit(git):
    def write_and_commit(**plans):
        for name, text in plans.items():
            Path(f"{name}.rplan").write_text(text, encoding="utf-8")
        git("add", "-A")
        git("commit", "-m", "Plans")

    return write_and_commit


def diffs(cli, *arguments):
    return json.loads(cli("diff", "--format", "json", *arguments).stdout)


def test_a_change_says_what_it_costs(commit, cli):
    commit(a=whole_plan("tier moderate"))
    Path("a.rplan").write_text(whole_plan("tier high"))
    line = "tier moderate → high: 738 → 1,060 reviews, 354 more ratings"
    assert cli("diff").output == f"a.rplan\n  {line}\n"
    assert f"\n- {line}" in cli("diff", "HEAD", "a.rplan", "--format", "markdown").output


def test_comments_and_order_are_no_change(commit, cli):
    commit(a=whole_plan())
    Path("a.rplan").write_text(whole_plan("double_code 10.0%  # As before"))
    assert diffs(cli) == []


@pytest.mark.parametrize(
    ("before", "after", "weakens", "breaks"),
    [
        ("tier high", "tier moderate", True, False),
        ("tier low", "tier moderate", False, False),
        ("double_code 20%", "double_code 10%", True, False),
        ("claim acceptable above 95%", "claim acceptable above 90%", True, False),
        ("claim acceptable above 90%", "claim unacceptable below 5%", False, False),
        ("claim acceptable above 90%", "", True, False),
        ("detect 5% to 7% unacceptable power 80%", "detect 5% to 9% unacceptable power 80%", True, False),
        ('seed announced "drand"', 'seed "mine"', True, False),
        ("", 'waive thin-stratum "Why not"', True, False),
        ("", "reviewers a, b", False, False),
        ('population test_cases "All"', 'population test_cases "All" { where team == "a" }', True, True),
        (STRATA, STRATA.replace("min 100", "min 80"), True, False),
        (STRATA, STRATA.replace("min 100", "min 200"), False, False),
        (STRATA, STRATA.replace("min 100", 'unreviewed "No"'), True, True),
        (STRATA, STRATA.replace("b share", "B share"), False, False),
        (SCOPED, SCOPED.replace("==", ">="), True, True),
        ("tier moderate", "precision ±10pp at 95%", True, False),
        (RUBRIC, RUBRIC.replace('"Small"', '"Small"\npass slight "Tiny"'), True, True),
        (RUBRIC, RUBRIC.replace("A?", "Really A?"), False, True),
        (RUBRIC, RUBRIC.replace('criterion a "A?"', ""), True, True),
        (RUBRIC, RUBRIC.replace("critical ", ""), True, True),
        (RUBRIC, RUBRIC.replace("fail minor", "pass minor"), True, True),
    ],
)
def test_what_weakens_a_plan_and_what_breaks_comparison(before, after, weakens, breaks, commit, cli):
    commit(a=whole_plan(before))
    Path("a.rplan").write_text(whole_plan(after))
    (diff,) = diffs(cli)
    assert [(change["weakens"], change["breaks_comparison"]) for change in diff["changes"]] == [
        (weakens, breaks)
    ]


def test_added_removed_and_renamed_plans(commit, cli):
    def plan(name):
        return whole_plan(f'plan "{name}"', f'population test_cases "{name}"')

    commit(kept=plan("Kept"), old=plan("Moved"), gone=plan("Gone"))
    Path("old.rplan").rename("new.rplan")
    Path("gone.rplan").unlink()
    Path("fresh.rplan").write_text(plan("Fresh"))
    assert [(diff["file"], diff["status"], diff["renamed_from"]) for diff in diffs(cli)] == [
        ("fresh.rplan", "added", None),
        ("new.rplan", "renamed", "old.rplan"),
        ("gone.rplan", "removed", None),
    ]
    assert [diff["file"] for diff in diffs(cli, "gone.rplan")] == ["gone.rplan"]


def test_a_change_through_a_shared_rubric_from_another_folder(commit, cli, monkeypatch):
    Path("s.rubric").write_text(RUBRIC)
    Path("deep").mkdir()
    commit(**{"deep/a": whole_plan('rubric from "../s.rubric"')})
    Path("s.rubric").write_text(RUBRIC.replace("A?", "<b>A</b> | @team?"))
    monkeypatch.chdir("deep")
    comment = cli("diff", "--format", "markdown").output
    assert '"&lt;b&gt;A&lt;/b&gt; \\| \\@team?"' in comment
    assert "**Breaks comparison with earlier runs.**" in comment


def test_an_edit_after_a_draw_is_pointed_out_even_if_the_run_is_deleted(commit, cli):
    Path("a/runs/2027-W01").mkdir(parents=True)
    Path("a/runs/2027-W01/draw.json").write_text("{}")
    commit(a=whole_plan())
    Path("a.rplan").write_text(whole_plan("tier low"))
    Path("a/runs/2027-W01/draw.json").unlink()
    assert "Already drawn: 2027-W01." in cli("diff").output


def test_the_merge_base_leaves_out_what_happened_on_the_other_branch(commit, git, cli):
    commit(a=whole_plan())
    git("branch", "topic")
    commit(a=whole_plan("tier high"))
    git("checkout", "topic")
    assert (len(diffs(cli, "main")), len(diffs(cli, "main", "--merge-base"))) == (1, 0)


def test_what_cannot_be_compared_is_said_plainly(commit, cli):
    commit(a=whole_plan("tier sometimes"))
    Path("a.rplan").write_text(whole_plan())
    assert "The old version does not compile: line 1" in cli("diff").output
    result = cli("diff", "nowhere")
    assert (result.exit_code, "no revision `nowhere`" in result.stderr) == (2, True)


def test_outside_git(folder, cli):
    result = cli("diff")
    assert (result.exit_code, "not in a git repository" in result.stderr) == (2, True)
