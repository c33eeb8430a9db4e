"""The stated limits of a plan."""

FILE_BYTES = 2**20
STRATA = 1_000
CRITERIA = 100
CONDITION_DEPTH = 32
DIGITS = 15
SAMPLE = 100_000
PROBLEMS = 100
"""The most that one rule reports of one plan."""
