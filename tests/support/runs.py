"""Sets up plans and runs through the real commands. The ratings are simulated.

def test_it(git, cli):
    review = Review(cli, git)  # a source and a plan, compiled and committed
    review.draw()
    review.rate(lambda item, reviewer: "fail" if item["id"] == "q7" else "pass")
    review.run("report")
"""

import csv
import json
from pathlib import Path

PLAN = """\
plan "Answers"
population eval_results "Every answer" {
  source "items.csv"
  show text
}
tier low
strata by topic
rubric {
  criterion correct "Is it correct?"
  critical criterion safe "Is it safe?"
}
double_code 20%
reviewers ana, bo, chen
adjudicator dee
"""

SECRET = "private-words"
"""In every item's text, so that a test can look for leaks."""


def items(count):
    topics = ("maths", "law", "maths")
    return [{"id": f"q{n}", "topic": topics[n % 3], "text": f"{SECRET} {n}"} for n in range(count)]


def write_csv(path, rows):
    rows = list(rows)
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list({column: None for row in rows for column in row}))
        writer.writeheader()
        writer.writerows(rows)
    return Path(path)


def read_csv(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def snapshot(folder="."):
    """Every file's bytes, less git's own and the lock."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path): path.read_bytes() for path in files if not {".git", ".work"} & set(path.parts)}


class Review:
    """`reviews/answers.rplan` under the current folder. Without `git`, nothing is committed."""

    def __init__(self, cli, git=None, plan=PLAN, rows=None):
        self.cli, self.git = cli, git
        self.plan = Path("reviews/answers.rplan")
        self.source = self.plan.with_name("items.csv")
        self.plan.parent.mkdir(exist_ok=True)
        Path(".gitignore").write_text("/reviews/items.*\n/returned*\n")
        write_csv(self.source, items(30) if rows is None else rows)
        self.register(plan)

    def register(self, plan):
        self.plan.write_text(plan, "utf-8")
        self.run("compile")
        if self.git:
            self.commit()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Step")
        return self.git("rev-parse", "HEAD").strip()

    def run(self, command, *arguments, status=0):
        """Runs a command on the plan, checks its exit status, and returns what it printed."""
        result = self.cli(command, self.plan, *arguments)
        assert result.exit_code == status, result.output
        return result.output

    def draw(self, *arguments, status=0):
        """With CSV sheets, and unregistered if there is no git."""
        return self.run(
            "draw", "--sheets", "csv", *([] if self.git else ["--unregistered"]), *arguments, status=status
        )

    def folder(self, run="main"):
        return self.plan.with_suffix("") / "runs" / run

    def document(self, name, run="main"):
        return json.loads((self.folder(run) / name).read_bytes())

    def sample(self, run="main"):
        return read_jsonl(self.folder(run) / "sample.jsonl")

    def ratings(self, run="main"):
        return read_jsonl(self.folder(run) / "ratings.jsonl")

    def collect(self, rows, *arguments, status=0):
        """Collects these rows, as a table in `returned.csv`."""
        return self.run("collect", write_csv("returned.csv", rows), *arguments, status=status)

    def rate(self, level=lambda item, reviewer: "pass", run="main"):
        """Gives every planned rating of `PLAN`'s rubric.

        `level` takes a line of the sample and a reviewer, and returns the level of `correct`, or a dict of
        the row's cells, or None to leave it unrated.
        """
        rows = [
            {"id": item["id"], "reviewer": reviewer}
            | (cells if isinstance(cells, dict) else {"correct": cells, "safe": "pass"})
            for item in self.sample(run)
            for reviewer in item["reviewers"]
            if (cells := level(item, reviewer))
        ]
        return self.collect(rows, "--run", run)

    def fill(self, sheet, **cells):
        """Fills in every row of a CSV sheet where it lies."""
        path = self.folder() / "sheets" / sheet
        return write_csv(path, [row | cells for row in read_csv(path)])
