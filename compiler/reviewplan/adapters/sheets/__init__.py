"""Sheets out to reviewers, and their ratings back in."""
