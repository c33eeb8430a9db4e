"""Writes docs/rules.md from the rules themselves. `make docs` runs it."""

from pathlib import Path

from reviewplan.rules.pages import rules_page

Path(__file__).with_name("rules.md").write_text(rules_page(), encoding="utf-8", newline="\n")
