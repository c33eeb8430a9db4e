"""Eval logs and test reports in their own formats."""

import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewplan.adapters.sources.formats import documents, inspect, streams
from reviewplan.adapters.sources.profile import profile
from support.sources import draw, refusal, write

# The number of items that each file's own tool reports.
REAL = {
    "ctrf/ctrf-report.json": 10,
    "inspect/*popularity_*.eval": 10,
    "inspect/*popularity.json": 3,
    "inspect/data_arc_qwen.json": 3,
    "inspect/mmlu-summary-choices.eval": 1,
    "inspect/generated/*.eval": 10,
    "inspect/generated/*.json": 10,
    "junit/TEST-*.xml": 2,
    "junit/generated/playwright.xml": 8,
    "junit/generated/pytest.xml": 5,
    "junit/jest-junit.xml": 6,
    "junit/pulsar-test-report.xml": 808,
    "junit/python-xunit-pytest.xml": 10,
    "junit/test-junit-nested.xml": 10,
    "junit/test-surefire-flaky.xml": 1,
    "lm-eval/samples_*.jsonl": 10,
    "promptfoo/generated/results.json": 16,
}


@pytest.mark.parametrize("pattern", REAL)
def test_real_files_draw_with_no_format_id_or_show(shared, pattern):
    drawn = draw(shared / "formats" / pattern, "")
    assert len(set(drawn.ids)) == REAL[pattern]
    assert all(any(fields.values()) for fields in drawn.fields.values())
    found = profile(shared / "formats" / pattern)
    assert (found.format, found.rows, found.has_own_id) == (pattern.split("/")[0], REAL[pattern], True)


def test_real_files_with_no_items(shared):
    assert "an Inspect log with no samples" in refusal(shared / "formats/inspect/*no-samples.json", "")
    assert "no-samples.json is" in refusal(shared / "formats/inspect/*.json", "")
    assert "--log_samples" in refusal(shared / "formats/lm-eval/results_*.json", "")


def test_inspect_keeps_errored_samples_and_is_the_same_in_both_forms(shared):
    archive, plain = (
        draw(shared / f"formats/inspect/generated/*.{s}", "", "strata by status") for s in ("eval", "json")
    )
    assert archive.survey.counts == {"completed": 4, "error": 2, "limit": 2, "truncated": 2}
    assert (archive.outcome, archive.items) == (plain.outcome, plain.items)
    assert archive.fields["capitals/mockllm/model/007/2"]["messages"][1] == {
        "role": "assistant",
        "content": "Paris",
    }
    assert archive.fields["capitals/mockllm/model/err/1"]["error_message"] == "RuntimeError('tool broke')"
    nested = draw(
        shared / "formats/inspect/generated/*.eval", "id id, epoch", "strata by metadata.src.set, eval.task"
    )
    assert nested.strata["4040865927434983757/1"] == "a/capitals"


def test_promptfoo_tells_errors_from_failed_assertions(shared):
    path = shared / "formats/promptfoo/generated/results.json"
    stats = json.loads(path.read_text())["results"]["stats"]
    counts = draw(path, "", "strata by status").survey.counts
    assert counts == {"error": stats["errors"], "failed": stats["failures"], "passed": stats["successes"]}


def test_junit_statuses(shared):
    drawn = draw(shared / "formats/junit/pulsar-test-report.xml", "", "strata by status", each=1)
    assert drawn.survey.counts == {"failed": 1, "passed": 793, "skipped": 14}
    drawn = draw(shared / "formats/junit/test-surefire-flaky.xml", "", "strata by status, flaky")
    assert drawn.survey.counts == {"passed/true": 1}
    drawn = draw(shared / "formats/junit/generated/playwright.xml", "show hostname\nattach attachments")
    (failed,) = (item.content for item in drawn.items if item.id == "a.spec.js/cart › fails")
    assert failed.attachments[0] == "test-results/a-cart-fails-desktop/error-context.md"


def test_junit_statuses_that_are_only_attributes():
    cases = "".join(f'<testcase name="{s}" status="{s}"/>' for s in ("run", "notrun", "disabled", "fail"))
    Path("a.xml").write_text(f"<testsuite>{cases}</testsuite>")
    expected = {"run": "passed", "notrun": "skipped", "disabled": "skipped", "fail": "failed"}
    assert draw("a.xml", "", "strata by status").strata == expected


def test_names_that_repeat_are_numbered_across_files():
    cases = '<testcase name="t"/><testcase name="t#2"/>'
    Path("a.xml").write_text(f'<testsuite xmlns="urn:x" name="s">{cases}</testsuite>')
    Path("b.xml").write_text('<testsuites><testsuite name="s"><testcase name="t "/></testsuite></testsuites>')
    assert sorted(draw("*.xml", "").ids) == ["s/t", "s/t#2", "s/t#2#2"]


def harness_line(document, name, **more):
    line = {"doc_id": document, "doc": {"level": 1}, "target": "4", "filter": name, "metrics": ["exact"]}
    line |= {"arguments": {"gen_args_0": {"arg_0": "2+2?", "arg_1": {}}}, "resps": [["It is 4"]]}
    return line | {"filtered_resps": [name], "exact": float(name == "loose")} | more


def test_lm_eval_has_one_item_for_all_of_a_documents_filters():
    lines = [harness_line(document, name) for name in ("strict", "loose") for document in range(3)]
    name = "samples_gsm_8k_2027-01-05T10-00-00.123456.jsonl"
    drawn = draw(write(f"one/{name}", lines), "show prompt, response, filters.strict.exact, exact")
    shown = {"prompt": "2+2?", "response": "It is 4", "filters.strict.exact": "0.0", "exact": "1.0"}
    assert drawn.fields == {f"gsm_8k/{document}": shown for document in range(3)}
    write(f"two/{name}", lines[::-1])
    assert draw("*/*.jsonl", "show exact", "strata by model, exact").survey.counts == {
        "one/1.0": 3,
        "two/1.0": 3,
    }


def test_lm_eval_refuses_a_document_twice_under_one_filter():
    assert "repeated" in refusal(write("samples_a.jsonl", [harness_line(0, "none")] * 2), "")


def test_lm_eval_multiple_choice():
    arguments = {f"gen_args_{n}": {"arg_0": "Pick", "arg_1": f" {choice}"} for n, choice in enumerate("AB")}
    line = harness_line(0, "none", arguments=arguments, resps=[[["-0.1", "True"]], [["-2", "False"]]])
    response = draw(write("samples_mmlu.jsonl", [line]), "").fields["mmlu/0"]["response"]
    assert response == "A  (log-likelihood -0.1)\nB  (log-likelihood -2)"


RUN = {"version": 2, "eval": {"run_id": "r", "task": "t", "model": "m"}}


def archive_of(*samples):
    with zipfile.ZipFile("a.eval", "w", zipfile.ZIP_ZSTANDARD) as archive:
        archive.writestr("_journal/start.json", json.dumps(RUN))
        for sample in samples:
            archive.writestr(f"samples/{sample['id']}_epoch_1.json", json.dumps({"epoch": 1} | sample))
    return "a.eval"


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_unfinished_inspect_log_with_a_retry_tools_and_attachments():
    call = {"role": "assistant", "content": [{"type": "image", "image": "data:"}]}
    call["tool_calls"] = [{"function": "bash", "arguments": {"cmd": "ls"}}]
    sample = {"id": 1, "messages": [{"role": "user", "content": "attachment://ab12"}, call]}
    sample |= {"attachments": {"ab12": "A long \ud800 question"}, "scores": {"s": {"value": float("nan")}}}
    turns = [("user", "A long ? question"), ("assistant", '[image not shown]\n\n[calls bash] {"cmd": "ls"}')]
    assert draw(archive_of({"id": 1}, sample), "show messages, score").fields == {
        "t/m/1/1": {
            "messages": [{"role": role, "content": content} for role, content in turns],
            "score": None,
        }
    }


def test_archives_that_expand_without_bound(monkeypatch):
    monkeypatch.setattr(inspect, "SAMPLE_BYTES", 2**20)
    assert "over the limit of 1 MiB" in refusal(archive_of({"id": 1, "input": "x" * 2**21}), "")
    monkeypatch.setattr(streams, "SMALL_BYTES", 2**20)
    assert "unpacks to over" in refusal(archive_of(*({"id": n, "input": "x" * 2**19} for n in range(9))), "")


LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10 if n else "ha"}">' for n in range(12))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        (
            "a.xml",
            f'<!DOCTYPE t [{LAUGHS}]><testsuite><testcase name="&e11;"/></testsuite>',
            "declares XML entities",
        ),
        (
            "a.xml",
            '<!DOCTYPE t [<!ENTITY e SYSTEM "b.txt">]><testsuite>&e;</testsuite>',
            "declares XML entities",
        ),
        ("a.xml", '<testsuite>\n<testcase name="a"/>\n<testcase', "line 3"),
        ("a.xml", "<a>" * 1000, "nests over"),
        ("a.xml", "<coverage/>", "no samples or tests"),
        ("a.eval", "PK", "a.eval is "),
        ("a.json", '{"results": {"tool": {}, "tests": [\n{"name": "a"},\n{"na', "broken near line 3"),
        ("a.json", '{"results": {"tool": {}, "tests": [{"title": "a"}]}}', "an item has no 'name'"),
        ("a.json", '{"results": {"tool": {}, "tests": [7]}}', "not a CTRF report"),
        ("samples_a.jsonl", '{"doc_id": 0}\n{"doc', "row 2"),
    ],
)
def test_broken_logs(name, content, words):
    Path(name).write_text(content)
    assert words in refusal(name, "")


class Trickle:
    """Gives a few characters at a time, so that every token meets the end of a buffer."""

    def __init__(self, text, step):
        self.parts = (text[at : at + step] for at in range(0, len(text), step))

    def read(self, _):
        return next(self.parts, "")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=60)
@given(st.lists(VALUES, max_size=4), VALUES, st.integers(1, 9))
def test_streaming_a_document_agrees_with_parsing_it(items, other, step):
    text = json.dumps({"a": other, "b": {"items": items, "c": other}}, indent=step % 2 or None)
    walked = documents._walk(documents.Cursor(Trickle(text, step), Path()), (), ("b", "items"))
    assert list(walked) == [(("a",), other), *((("b", "items"), item) for item in items), (("b", "c"), other)]
