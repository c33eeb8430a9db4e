"""Goes from a plan to its report in a scratch git repository, on made-up replies and simulated ratings."""

import argparse
import contextlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from simulate import fill
from traffic import write_week

HERE = Path(__file__).resolve().parent
PLAN = "reviews/support.rplan"
WEEKS = ("2027-W01", "2027-W02")
MARKER = ".reviewplan-demo"

# With no settings of the user's and a fixed date, every run of the demo makes the same commits.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_SYSTEM": os.devnull,
    **{
        f"GIT_{role}_{field}": value
        for role in ("AUTHOR", "COMMITTER")
        for field, value in (
            ("NAME", "Demo"),
            ("EMAIL", "demo@example.invalid"),
            ("DATE", "2027-01-04T09:00Z"),
        )
    },
}


def reviewplan(*arguments: str) -> None:
    print(f"\n$ reviewplan {shlex.join(arguments)}", flush=True)
    subprocess.run([Path(sys.executable).with_name("reviewplan"), *arguments], env=ENVIRONMENT, check=True)


def git(*arguments: str) -> None:
    subprocess.run(["git", *arguments], env=ENVIRONMENT, check=True)


def commit(message: str) -> None:
    git("add", "-A")
    git("commit", "-q", "-m", message)


def start_afresh(folder: Path) -> None:
    if (folder / MARKER).exists():
        shutil.rmtree(folder)
    elif folder.exists() and any(folder.iterdir()):
        sys.exit(f"{folder} holds files that the demo did not write: name a new folder")
    (folder / "reviews").mkdir(parents=True)
    (folder / MARKER).touch()
    (folder / ".gitignore").write_text("logs/\n")
    shutil.copy(HERE / "support.rplan", folder / PLAN)


def review(week: str) -> None:
    write_week(week)
    reviewplan("draw", PLAN, "--run", week, "--sheets", "html,csv")
    sheets = Path(f"reviews/support/runs/{week}/sheets")
    for whose in ("sim-*.csv", "adjudicator*.csv"):
        if waiting := sorted(sheets.glob(whose)):
            print(f"\n# Simulating the ratings in {', '.join(sheet.name for sheet in waiting)}")
            for sheet in waiting:
                fill(sheet)
            reviewplan("collect", PLAN)
    reviewplan("report", PLAN, "--require-complete")
    commit(f"Review {week}")


def copy_report(run: Path, docs: Path) -> None:
    (docs / "example-report").mkdir(parents=True, exist_ok=True)
    text = (run / "report.md").read_text("utf-8")
    for figure in run.glob("*.svg"):
        figure.copy_into(docs / "example-report")
        text = text.replace(f"]({figure.name})", f"](example-report/{figure.name})")
    (docs / "example-report.md").write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to make the repository")
    parser.add_argument("--docs", type=Path, help="also copy the first report there, as example-report.md")
    options = parser.parse_args()
    start_afresh(options.folder)
    with contextlib.chdir(options.folder):
        git("init", "-q", "-b", "main")
        reviewplan("compile", PLAN)
        commit("Register the plan")
        for week in WEEKS:
            review(week)
        reviewplan("trend", PLAN)
        reviewplan("verify", PLAN)
    first = options.folder / "reviews/support/runs" / WEEKS[0]
    if options.docs:
        copy_report(first, options.docs)
    print(f"\nThe data and ratings were simulated. Open {first / 'report.html'}")


if __name__ == "__main__":
    main()
