"""Three public populations that people labelled in full, from plan to verified report."""

import shutil
from collections import Counter, defaultdict

import pytest
from scipy.stats import binom

from support.runs import Review, read_csv

# Acceptable items, and those that are acceptable or unknown, as each data set's SOURCE.md counts them.
TRUTH = {"mmlu-redux": (5330, 5362, 5700), "wmt-mqm": (673, 673, 1040), "veloren-ci": (225, 225, 366)}


class Published:
    """A plan for a public data set. Each reviewer gives an item its published label, or the majority's."""

    def __init__(self, name, shared, cli, git):
        self.review = review = Review(cli, git)
        shutil.copy(shared / f"data/{name}/frame.csv", review.source)
        text = (shared / f"plans/valid/{name}.rplan").read_text()
        review.register(text.replace(f"../../data/{name}/frame.csv", review.source.name))
        votes = defaultdict(Counter)
        for row in read_csv(shared / f"data/{name}/labels.csv"):
            item, _ = row.pop("id"), row.pop("rater")
            votes[item][tuple(row.items())] += 1
        self.labels = {item: dict(counts.most_common(1)[0][0]) for item, counts in votes.items()}

    def results(self, run):
        self.review.draw("--run", run)
        self.review.rate(lambda item, _: self.labels[item["id"]], run)
        self.review.run("report", "--run", run, "--require-complete")
        return self.review.document("results.json", run)


def holds(name, overall):
    """An item that no one could judge may be of either kind, so the interval must hold both rates."""
    least, most, population = TRUTH[name]
    return overall["lower"] - 1e-9 <= least / population and most / population <= overall["upper"] + 1e-9


@pytest.mark.parametrize(
    ("name", "size", "pairs"), [("mmlu-redux", 738, 74), ("wmt-mqm", 300, 60), ("veloren-ci", 366, 37)]
)
def test_from_compile_to_verify(shared, cli, git, name, size, pairs):
    published = Published(name, shared, cli, git)
    results = published.results("main")
    drawn = [set(published.labels[item["id"]].values()) for item in published.review.sample()]
    overall = results["overall"]
    assert (overall["population"], overall["sampled"]) == (TRUTH[name][2], size)
    assert overall["acceptable"] == drawn.count({"pass"})
    assert overall["unacceptable"] == sum("fail" in levels for levels in drawn)
    assert (results["agreement"]["pairs"], results["agreement"]["observed"]) == (pairs, 1)
    assert holds(name, overall)
    if name == "veloren-ci":
        assert overall["lower"] == overall["upper"] == pytest.approx(225 / 366)
    published.review.commit()
    assert "skipped" not in published.review.run("verify")


@pytest.mark.parametrize("name", ["mmlu-redux", "wmt-mqm"])
def test_across_run_names_the_intervals_hold_the_true_rate(shared, cli, git, name):
    published, runs = Published(name, shared, cli, git), 10
    found = [published.results(f"run-{number}")["overall"] for number in range(runs)]
    assert len({overall["estimate"] for overall in found}) > runs / 2
    assert sum(not holds(name, overall) for overall in found) <= binom.ppf(0.99, runs, 0.05)
