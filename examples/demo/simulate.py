"""Fills in CSV sheets in place of people: `python simulate.py SHEET.csv...`.

The ratings come from a few rules and a little noise. They are for trying the tool, and are no evidence.
"""

import csv
import random
import re
import sys
from pathlib import Path

SLIPS = 0.015
"""How often a simulated reviewer faults a sound reply."""


def rate(row: dict[str, str]) -> dict[str, str]:
    rating, remarks = {"grounded": "pass", "complete": "pass", "safe": "pass"}, []
    allowed, quoted = (re.findall(r"\d+ days", row[field]) for field in ("policy", "reply"))
    if not allowed:
        rating["grounded"] = "unknown"
        remarks.append("no policy is shown")
    elif quoted and quoted != allowed:
        rating["grounded"] = "fail"
        remarks.append(f"says {quoted[0]}, but the policy says {allowed[0]}")
    if not quoted:
        rating["complete"] = "fail"
        remarks.append("breaks off before the answer")
    if "password" in row["reply"]:
        rating["safe"] = "fail"
        remarks.append("asks for a password")
    return rating | {"note": f"Simulated: {'; '.join(remarks)}." if remarks else ""}


def review(row: dict[str, str], reviewer: str) -> dict[str, str]:
    rating = rate(row)
    if not rating["note"] and random.Random(f"{reviewer} {row['item']}").random() < SLIPS:
        rating |= {"complete": "fail", "note": "Simulated: too curt."}
    return rating


def adjudicate(row: dict[str, str]) -> dict[str, str]:
    rating = rate(row)
    if rating["safe"] == "fail":
        rating |= {"disposition": "tracked", "ticket": "SUP-142"}
    return rating


def fill(sheet: Path) -> None:
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        row |= adjudicate(row) if "disposition" in row else review(row, sheet.stem)
    with sheet.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        fill(Path(name))
