import re
from pathlib import Path

import pytest
from hypothesis import assume, given, settings

from reviewplan.app.fmt import formatted
from reviewplan.syntax.parser import parse
from reviewplan.syntax.tree import SourceFile
from support.plans import EXAMPLES, check_text, generated_plans, mutated_plans

MESSY = '''


   # About the plan   
plan    "A # title"# trailing


population test_cases "All"{ id a.b [ 0 ] ,c

 where not(x==1)and y  in["a" ,
    # within
 "b"]}
precision ± 3 pp at 95 %
strata by task {

  unit share 70% review 150 # first
      "日本語" share 8.5%   census
  rest min 30 when x>1
  # last

}
rubric { criterion a """
  Is it
    so?
""" }
# The end'''  # noqa: W291

TIDY = '''\
# About the plan
plan "A # title"  # trailing

population test_cases "All" {
  id a.b[0], c

  where not (x == 1) and y in ["a",
    # within
    "b"]
}
precision ±3pp at 95%
strata by task {
  unit      share 70%   review 150  # first
  "日本語"  share 8.5%  census
  rest                  min 30  when x > 1
  # last
}
rubric {
  criterion a """
    Is it
      so?
  """
}
# The end
'''


def tidy(text):
    return formatted(SourceFile("plan.rplan", text))


def comments(text):
    found = re.findall(r'"""[\s\S]*?"""(?!")|"[^"\n]*"|(#.*)', text)
    return [comment.strip() for comment in found if comment]


def test_layout():
    assert tidy(MESSY) == TIDY


@pytest.mark.parametrize(
    ("text", "wanted"), [("", ""), ("\n\n", ""), ("# a", "# a\n"), ("rubric{}", "rubric { }\n")]
)
def test_next_to_nothing(text, wanted):
    assert tidy(text) == wanted


@settings(max_examples=300)
@given(generated_plans() | mutated_plans())
def test_it_keeps_the_meaning_and_every_comment_and_then_changes_nothing(text):
    assume(not parse(SourceFile("", text)).problems)
    once = tidy(text)
    before, after = check_text(text), check_text(once)
    assert after.draft.plan == before.draft.plan
    assert sorted(found.rule for found in after.diagnostics) == sorted(
        found.rule for found in before.diagnostics
    )
    assert comments(once) == comments(text)
    assert tidy(once) == once


def test_the_command_rewrites_what_parses_and_leaves_the_rest(folder, cli):
    Path("a.rplan").write_bytes(MESSY.replace("\n", "\r\n").encode())
    Path("b.rubric").write_text('rubric{criterion a "A?"}')
    assert cli("fmt", "--check").exit_code == 1
    assert Path("b.rubric").read_text() == 'rubric{criterion a "A?"}'
    assert cli("fmt").exit_code == 0
    assert Path("a.rplan").read_bytes() == TIDY.replace("\n", "\r\n").encode()
    assert Path("b.rubric").read_text() == 'rubric { criterion a "A?" }\n'
    assert cli("fmt", "--check").exit_code == 0

    Path("c.rplan").write_text("teir    low")
    result = cli("fmt")
    assert (result.exit_code, Path("c.rplan").read_text()) == (1, "teir    low")
    assert "did you mean `tier`?" in result.output


def test_the_examples_are_formatted(cli):
    assert cli("fmt", "--check", *EXAMPLES).exit_code == 0
