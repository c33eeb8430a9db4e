"""The upper bound for several sampled strata. docs/statistics.md has the proofs."""
