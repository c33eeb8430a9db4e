import json
from pathlib import Path

import pytest

from reviewplan import compile_plan
from reviewplan.render.starter import STARTERS
from support.runs import write_csv


def proposed(cli, rows, *options):
    write_csv("items.csv", rows)
    result = cli("init", "reviews/a", "--from", "items.csv", *options)
    assert result.exit_code == 0, result.output
    assert (cli("check", "--strict").exit_code, cli("fmt", "--check").exit_code) == (0, 0)
    return compile_plan("reviews/a.rplan")


@pytest.mark.parametrize("kind", STARTERS)
def test_each_kind_starts_valid(kind, folder, cli):
    assert cli("init", "a.rplan", "--kind", kind, "--tier", "low").exit_code == 0
    design = compile_plan("a.rplan")
    assert (design.plan.population.kind, design.sample_size) == (kind, 185)
    assert cli("check", "--strict").exit_code == 0


def test_it_proposes_the_id_what_to_show_and_strata_with_floors(folder, cli):
    rows = (
        {
            "user_id": f"u{n}@mail.example",
            "prompt": f"please tell me about number {n}",
            "Request ID": f"r{n}",
            "answer": n % 7,
            "score": n % 2,
            "task": "rare" if n < 50 else "open chat",
        }
        for n in range(5_000)
    )
    design = proposed(cli, rows)
    population = design.plan.population
    assert (population.id, population.show) == ((("Request ID",),), (("prompt",), ("answer",)))
    assert [(s.name, s.population, s.sample_size) for s in design.strata] == [
        ("open chat", 4_950, 731),
        ("rare", 50, 25),
    ]


def test_prose_and_addresses_are_never_the_id(folder, cli):
    rows = ({"id": f"u{n}@mail.example", "key": f"what is the answer to {n}"} for n in range(50))
    assert proposed(cli, rows).plan.population.id_is_row


def test_any_value_can_be_a_stratum(folder, cli):
    values = ["each", "otherwise", "2024", 'say "hi"', '"""', "two\nlines", "", "a # b", "{ }", "Größe"]
    design = proposed(cli, ({"id": n, "text": "x", "g": values[n % 10]} for n in range(2_000)), "--by", "g")
    assert sum(stratum.population for stratum in design.strata) == 2_000
    cli("compile")
    assert cli("draw", "reviews/a.rplan", "--unregistered", "--sheets", "csv").exit_code == 0
    drawn = json.loads(Path("reviews/a/runs/main/draw.json").read_text())["strata"]
    assert [(s["name"], s["population"]) for s in drawn] == [(s.name, s.population) for s in design.strata]


def test_addresses_are_never_strata(folder, cli):
    write_csv("items.csv", ({"id": n, "user": f"u{n % 3}@mail.example"} for n in range(50)))
    assert cli("init", "a", "--from", "items.csv", "--by", "user").exit_code == 2
    assert not Path("a.rplan").exists()


def test_it_never_overwrites(folder, cli):
    Path("a.rplan").write_text("Mine")
    assert (cli("init", "a.rplan").exit_code, Path("a.rplan").read_text()) == (2, "Mine")


@pytest.mark.parametrize("stratified", [False, True])
@pytest.mark.parametrize(
    ("name", "by"), [("mmlu-redux", "subject"), ("veloren-ci", "job"), ("wmt-mqm", "system")]
)
def test_public_data_gives_a_plan_that_draws(name, by, stratified, shared, folder, cli):
    assert (
        cli("init", "a", "--from", shared / "data" / name / "frame.csv", *["--by", by] * stratified).exit_code
        == 0
    )
    assert compile_plan("a.rplan", write=True).plan.population.id == (("id",),)
    assert cli("check", "--strict").exit_code == 0
    assert cli("draw", "a.rplan", "--unregistered", "--sheets", "csv").exit_code == 0
