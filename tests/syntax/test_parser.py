import random

import lark
import pytest
from hypothesis import given, settings

from reviewplan.cli.diagnostics import diagnostics_as_text
from reviewplan.render.documents import documents
from reviewplan.syntax.parser import parse
from reviewplan.syntax.tables import lark_parser
from reviewplan.syntax.tree import Node, SourceFile
from support.plans import EXAMPLES, check_text, generated_plans, mutated_plans, solved, whole_plan

LARK = lark_parser()


def shape(part):
    if isinstance(part, Node):
        return part.kind, [shape(child) for child in part.children]
    if isinstance(part, lark.Tree):
        return part.data, [
            shape(child) for child in part.children if child is not None and str(child)[0] != "\n"
        ]
    return str(getattr(part, "text", part))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_tree_is_the_one_that_lark_builds(path):
    text = path.read_text(encoding="utf-8")
    assert shape(parse(SourceFile("", text)).tree) == shape(LARK.parse(text, "plan_file"))


@given(generated_plans())
def test_whatever_the_grammar_derives_parses_as_it_does_in_lark(text):
    parsed = parse(SourceFile("", text))
    assert not parsed.problems
    assert shape(parsed.tree) == shape(LARK.parse(text, "plan_file"))


@settings(max_examples=600)
@given(generated_plans() | mutated_plans())
def test_any_text_compiles_or_is_refused_in_our_own_words(text):
    checked = check_text(text)
    shown = diagnostics_as_text(checked.diagnostics, checked.texts)
    assert not any(word in shown for word in ("Token(", "_NEWLINE", "BROKEN", "STRAY", "$END", "__ANON"))
    assert all(found.hint and found.clause for found in checked.diagnostics)
    if not checked.has_errors:
        assert len(documents(checked.design)) == 3


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        (["teir moderate"], 1, "did you mean `tier`?"),
        (["tier Moderate"], 1, "did you mean `moderate`?"),
        (["tier medium"], 1, "`critical`, `high`, `low` or `moderate`"),
        (["tier moderate please"], 1, "expected the end of the line"),
        (["review 1,000"], 1, "write 1_000"),
        (["precision ±3% at 95%"], 1, "write ±3pp"),
        (["plan “Weekly”"], 1, "straight double quotes"),
        (['plan "Weekly'], 1, "never closed"),
        (['plan """Weekly'], 1, "never closed"),
        (["// a comment"], 1, "starts with #"),
        (['source "a.csv"'], 1, "belongs between the braces of `population`"),
        (["reviewers ana\u200b, bo"], 1, "ZERO WIDTH SPACE"),
        (["rubric {", '  criterion a "A?"'], 1, "never closed"),
        (
            ["rubric {", '  criterion a "A?" {', '    pass "Yes"', '  criterion b "B?"', "}"],
            2,
            "never closed",
        ),
        (["strata by task {", "  a share 100%"], 1, "never closed"),
        (["rubric", '  criterion a "A?"', "}"], 1, "`from` or `{`"),
        (["rubric", "{", '  criterion a "A?"', "}"], 1, "`from` or `{`"),
        (
            ['population test_cases "All"', '  source "a.csv"', "  id name", "}"],
            2,
            "belongs between the braces",
        ),
        (['population tests "All" {', '  source "a.csv"', "}"], 1, "`test_cases`"),
        (['population test_cases "All" {', '  where team = "a"', "}"], 2, "compare with `==`"),
        (['population test_cases "All" {', "  where team == core", "}"], 2, 'goes in quotes: "core"'),
        (['population test_cases "All" {', "  format xls", "}"], 2, "did you mean `xlsx`?"),
        (['population test_cases "All" {', '  encoding "rot13"', "}"], 2, "not an encoding"),
        (["strata by year {", "  2024 share 60%", "  later share 30%", "}"], 2, "goes in quotes"),
        (["strata by task {", "  open chat share 100%", "}"], 2, "in quotes if its name is not one word"),
        (["}"], 1, "no block is open"),
        (["reviewers ana, bo,", "tier low"], 1, "nothing follows this comma"),
        (['population test_cases "All" {', "  show a,", "}"], 2, "nothing follows this comma"),
        (["plan Support review"], 1, 'quotes: "Support review"'),
        (["reviewers ana@mail.example, bo"], 1, 'quotes: "ana@mail.example"'),
        (['population test_cases "All" { show user question }'], 1, '"user question"'),
        (['population test_cases "All" { where day >= 2027-01-01 }'], 1, 'quotes: "2027-01-01"'),
        (['plan "Is it \\"right\\"?"'], 1, "no escapes"),
        (['rubric { criterion "Is it right?" }'], 1, "a short name goes before"),
        (["double_code 0.1"], 1, "write 10%"),
        (["strata by t { a 70% }"], 1, "`share 70%`"),
        (['population test_cases "All" { where t < "{ende}" }'], 1, "did you mean `{end}`?"),
        (['population test_cases "All" { where t != "{day}" }'], 1, "stands for nothing here"),
        (['population test_cases "All" { source "{week}.csv" }'], 1, "stands for nothing here"),
        (['population test_cases "All" { where t < "2027-1-3" }'], 1, "compared as text"),
        (['population test_cases "All" { where t >= "01/03/2027" }'], 1, "compared as text"),
        (['population test_cases "All" { where t == "2027-02-30" }'], 1, "not a real time"),
    ],
)
def test_one_mistake_gives_one_message(lines, line, words):
    text = whole_plan(*lines)
    (found,) = check_text(
        text.replace("tier moderate\nrubric", "rubric") if "teir" in text else text
    ).diagnostics
    assert (found.rule, found.span.line) == ("syntax", line)
    assert words in found.full_text


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_plan_cut_off_anywhere_gives_a_tree(path):
    text = path.read_text(encoding="utf-8")
    assert all(len(parse(SourceFile("", text[:end])).problems) <= 3 for end in range(len(text)))


def test_recovery_always_reaches_the_end():
    words = [
        "rubric",
        "criterion",
        "strata",
        "by",
        "tier",
        "low",
        "pass",
        "where",
        "a",
        '"x"',
        '"',
        '"""',
        *"{}}\n\n,(#",
    ]
    starts = ["", "rubric {\n", "strata by a {\n", 'rubric { criterion a "x" {\n']
    chance = random.Random(1)
    for _ in range(3_000):
        text = chance.choice(starts) + " ".join(chance.choices(words, k=chance.randint(1, 9)))
        assert parse(SourceFile("", text)).tree.kind == "plan_file"


def test_every_problem_is_reported_in_one_run():
    text = whole_plan(
        "tier moderate",
        "budget lots",
        "rubric {",
        "  criterion a",
        '  criterion b "B?"',
        '  criterion B "B again?"',
        "}",
        "reviewers ana",
        "select lowest confidence",
        "double_code 2%",
    )
    assert [(found.span.line, found.rule) for found in check_text(text).diagnostics] == [
        (2, "syntax"),
        (4, "syntax"),
        (6, "duplicate-declaration"),
        (8, "too-few-reviewers"),
        (9, "nonrandom-measurement"),
        (10, "low-double-coding"),
    ]


def test_a_keyword_is_one_only_where_it_is_expected():
    plan = solved(
        'population test_cases "All" {',
        "  id source, id, index",
        '  show rows, "row", notes.in[0].and',
        "  where nothing is missing or order in [",
        "    1,",
        '    "b"',
        "  ]",
        "}",
        'strata by tier { eachother\n"each"\nभाषा\notherwise }',
    ).plan
    assert plan.population.id == (("source",), ("id",), ("index",))
    assert plan.population.show == (("rows",), ("row",), ("notes", "in", 0, "and"))
    assert [test.field for test in plan.population.where.tests()] == [("nothing",), ("order",)]
    assert [row.name for row in plan.strata.rows] == ["eachother", "each", "भाषा", "otherwise"]


def test_a_keyword_ends_where_the_word_does():
    assert check_text(whole_plan("tier low", "sizingexact")).diagnostics[0].rule == "syntax"
