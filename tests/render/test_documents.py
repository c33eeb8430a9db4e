import json
import random
import re
import shutil

import pytest
from markdown_it import MarkdownIt

from reviewplan.adapters.schemas import validator
from reviewplan.design.config import plan_of
from reviewplan.render.documents import documents
from support.plans import EXAMPLES, check_text, solved

HOSTILE = "{{ 7*7 }} {% raw %} | <script>alert(1)</script> [x](http://a.example) **b** `c` _d_ \\ &lt; <!--"


def compiled(text):
    return documents(check_text(text).design)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_only_meaning_changes_the_files(path):
    text = path.read_text(encoding="utf-8")
    statements = re.findall(r"^\w.*\{\n(?:.*\n)*?\}\n|^\w.*\n", text, re.MULTILINE)
    random.Random(1).shuffle(statements)
    rewritten = "\ufeff# Reordered\n\n" + "\n  # A comment\n\t".join(statements).replace("  ", "\t")
    assert compiled(rewritten.replace("\n", "\r\n")) == compiled(text)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_files_suit_their_schema_and_the_usual_whitespace_hooks(path):
    design = check_text(path.read_text(encoding="utf-8")).design
    files = documents(design)
    config = json.loads(files["sampling.json"])
    validator("sampling").validate(config)
    assert plan_of(config) == design.plan
    for text in files.values():
        assert text == "\n".join(line.rstrip() for line in text.rstrip().split("\n")) + "\n"


@pytest.mark.parametrize("name", ["protocol.md", "report-skeleton.md"])
def test_a_plans_text_stays_text(name):
    quoted = f'"{HOSTILE}"'
    design = solved(
        f"plan {quoted}",
        f"population test_cases {quoted} {{\nsource {quoted}\nshow {quoted}\nitems 9_000 per {quoted}\n}}",
        f"strata by {quoted} {{\n{quoted} share 90% when a == {quoted}\nb unreviewed {quoted}\n}}",
        f"rubric {{ criterion {quoted} {quoted} {{ fail {quoted} {quoted} }} }}",
        f"reviewers a, {quoted}\nadjudicator {quoted}\nseed {quoted}\nwaive unreviewed-stratum {quoted}",
    )
    blocks = MarkdownIt("commonmark").enable("table").parse(documents(design)[name])
    pieces = [piece for block in blocks for piece in block.children or []]
    shown = [piece.content for piece in pieces if "7*7" in piece.content or "alert" in piece.content]
    assert len(shown) > 4
    assert all(HOSTILE in text for text in shown)
    assert not [piece for piece in pieces if piece.type in {"html_inline", "link_open"}]


def test_a_triage_protocol_makes_no_claim():
    protocol = documents(solved("purpose triage", "select lowest score", "review 40"))["protocol.md"]
    assert "measures nothing" in protocol
    assert not re.search(r"±|confidence|interval", protocol)


def test_the_protocol_opens_with_what_a_pull_requests_reviewer_needs():
    design = solved(
        "claim unacceptable below 0.1%", "double_code 5%", 'waive low-double-coding "Short of people"'
    )
    opening = documents(design)["protocol.md"].partition("\n## ")[0]
    for words in (
        "Every reply",
        "2,995 reviews",
        "150 second ratings",
        "±5 points",
        "no item",
        "Short of people",
    ):
        assert words in opening


def test_fixed_counts_without_shares_promise_only_a_best_case():
    assert "At best" in documents(solved("strata by t {", "a review 700", "b review 38", "}"))["protocol.md"]


def test_the_reference_plans_compile_to_their_values(shared, folder, cli):
    shutil.copytree(shared / "plans/valid", "plans", copy_function=shutil.copyfile)
    (folder / "plans").chmod(0o755)
    assert cli("compile").exit_code == 0
    paths = sorted(folder.glob("plans/*.rplan"))
    assert paths
    for path in paths:
        wanted = {
            key: int(value) for key, value in re.findall(r"(\w+)=(\d+)", path.read_text().splitlines()[0])
        }
        config = json.loads((path.with_suffix("") / "sampling.json").read_text())
        validator("sampling").validate(config)
        assert {key: config[key] for key in wanted} == wanted
