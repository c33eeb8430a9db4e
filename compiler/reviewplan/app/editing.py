"""What an editor asks about a plan or rubric that is being typed."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path

from reviewplan.adapters import plans as files
from reviewplan.app.plans import Workspace
from reviewplan.base.wording import plural, points
from reviewplan.design import margins
from reviewplan.design.goals import one_stratum_sizes
from reviewplan.design.phrases import workload
from reviewplan.plan.model import FORMATS
from reviewplan.rules.checking import ALL_RULES, Checked
from reviewplan.rules.pages import page
from reviewplan.stats.sizing import population_of
from reviewplan.syntax.forms import FORMS
from reviewplan.syntax.lexer import keywords, lex
from reviewplan.syntax.parser import expected_after
from reviewplan.syntax.tree import SourceFile


def check_buffer(path: Path, buffers: Mapping[Path, str]) -> Checked:
    """Checks a plan as `check` would if every open buffer were saved."""

    def read(file: Path) -> bytes:
        text = buffers.get(file.resolve())
        return files.read_bytes(file) if text is None else text.encode(errors="replace")

    return Workspace(read, lambda rubric: files.read_rubric(rubric, read)).check(path)


def completions(source: SourceFile, offset: int) -> dict[str, str]:
    """The words that could stand at `offset`, each with a line about it."""
    before = re.sub(r"[\w-]{1,40}\Z", "", source.text[:offset])
    words = [(text, start) for kind, text, start in lex(before) if kind not in {"END", "_NEWLINE"}]
    last, start = words[-1] if words else ("", 0)
    if "#" in before[start + len(last) :].rpartition("\n")[2]:
        return {}
    expected = expected_after(before, files.start_symbol(source.name))
    if "NAME" in expected and last == "waive":
        return {name: page(rule).summary for name, rule in ALL_RULES.items() if rule.waivable}
    if "NAME" in expected and last == "format":
        return dict.fromkeys(FORMATS, "")
    starts_line = "BROKEN" in expected
    words_expected = sorted(expected & (keywords() | {"±"}))
    return {word: FORMS.get(word, "") if starts_line else "" for word in words_expected}


def size_hints(checked: Checked) -> Iterator[tuple[int, str]]:
    """The solved sizes, each with the offset of the end of the statement that causes it."""
    if (design := checked.design) is None:
        return
    plan, places = design.plan, checked.draft.places
    population = population_of(margins.reviewed_parts(design))
    unreviewed = min(margins.unreviewed_share(design), Fraction(1))
    needs = one_stratum_sizes(plan, population, unreviewed) if design.sample_size else {}
    hints = {
        "target" if goal == "precision" else goal: f"takes {plural(size, 'review')}"
        for goal, size in needs.items()
    }
    hints |= {
        "plan": workload(design),
        "double_code": plural(design.double_coded, "second rating"),
        "budget": f"{design.ratings:,} planned",
    }
    for stratum in design.strata:
        half_width = margins.exact_stratum_half_width(plan, stratum)
        hints[f"stratum {stratum.name}"] = plural(stratum.sample_size, "review")
        hints[f"stratum {stratum.name}"] += f", {points(half_width)}" if half_width else ""
    yield from sorted(
        (places[topic].first_line().end, text) for topic, text in hints.items() if topic in places
    )
