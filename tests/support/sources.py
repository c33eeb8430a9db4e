"""Drawing from a source with a plan of a few lines, and the same draw done by hand."""

import csv
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pytest

from reviewplan.adapters.sources.drawing import open_source
from reviewplan.adapters.sources.model import SourceRequest, Survey
from reviewplan.app.plans import design_of_text
from reviewplan.base.errors import ReviewplanError

EVERY = 10**9
RUBRIC = 'rubric { criterion good "Is it good?" }\n'


@dataclass
class Drawn:
    survey: Survey
    items: list
    fingerprint: str

    @property
    def ids(self):
        return [item.id for item in self.items]

    @property
    def strata(self):
        return {item.id: item.stratum for item in self.items}

    @property
    def fields(self):
        return {item.id: item.content.fields for item in self.items}

    @property
    def outcome(self):
        """What may depend on neither the format nor the engine."""
        sample = [(item.id, item.stratum, item.key) for item in self.items]
        return sample, self.survey.counts, self.survey.out_of_scope, self.survey.key_sum, self.fingerprint


def plan_of(population, rest="", kind="eval_results"):
    purpose = "purpose triage" if "select" in rest else "tier low\ndouble_code 10%"
    if "where" in population and "select" not in rest:
        purpose += '\nwaive filtered-failures "A test of conditions."'
    text = f'plan "Test"\npopulation {kind} "Items" {{\n{population}\n}}\n{purpose}\n{RUBRIC}{rest}\n'
    return design_of_text(text).plan


def draw(
    source, /, population="show text", rest="", *, each=EVERY, kind="eval_results", run="main", **request
):
    """`source` is a path, or None if `population` names its own."""
    plan = plan_of(f'source "{source}"\n{population}' if source else population, rest, kind)
    with open_source(SourceRequest(plan, Path.cwd(), run, request.pop("seed", "seed"), **request)) as opened:
        survey = opened.survey()
        return Drawn(survey, opened.select(dict.fromkeys(survey.counts, each)), opened.fingerprint())


def refusal(*arguments, using=draw, **options):
    with pytest.raises(ReviewplanError) as caught:
        using(*arguments, **options)
    return f"{caught.value.message} | {caught.value.hint}"


def lowest_keys(ids, size, run="main"):
    return sorted(ids, key=lambda item: hashlib.sha256(f"seed:{run}:{item}".encode()).hexdigest())[:size]


def write(name, rows, **csv_options):
    """Rows are dicts. The name's suffix says the format."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    match path.suffix:
        case ".csv" | ".tsv":
            with path.open("w", encoding="utf-8", newline="") as file:
                options = {"delimiter": "\t" if path.suffix == ".tsv" else ","} | csv_options
                writer = csv.DictWriter(file, list({key: 0 for row in rows for key in row}), **options)
                writer.writeheader()
                writer.writerows(rows)
        case ".json":
            path.write_text(json.dumps(rows, indent=1))
        case ".jsonl":
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        case ".parquet":
            lines = write(path.with_suffix(".tmp.jsonl"), rows)
            duckdb.connect().read_json(str(lines), hive_partitioning=False).write_parquet(str(path))
            lines.unlink()
        case ".xlsx":
            import openpyxl

            workbook = openpyxl.Workbook()
            for row in [list(rows[0]), *(list(row.values()) for row in rows)]:
                workbook.active.append(row)
            workbook.save(path)
    return path


def replies(count):
    tasks = ["Billing", "billing ", "BILLING", "chat", "chat", "Éclair", None]
    return [
        {
            "id": f"r{n:05}",
            "task": tasks[n % 7],
            "size": n % 10,
            "text": f'Reply {n}, "quoted"\nand a second line',
        }
        for n in range(count)
    ]
