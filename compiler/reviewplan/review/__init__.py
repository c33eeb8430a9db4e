"""Keys, assignment, verdicts, results and the score."""
