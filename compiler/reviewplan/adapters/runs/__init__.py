"""The files of a run: those that are committed, and those that stay private."""
