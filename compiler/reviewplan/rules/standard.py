"""The clauses of the review standard, each in a line."""

CLAUSES = {
    1: "plan and report each kind of population on its own",
    2: "declare everything before anyone reviews",
    3: "only a random sample measures; triage only finds",
    4: "draw the sample before filtering anything out",
    5: "state a count and a precision",
    6: "size the sample for its risk tier",
    7: "an interval as wide as the rate says little",
    8: "showing a change takes more than estimating a rate",
    9: "no failures seen is not a rate of zero",
    10: "size each stratum, and weight the total",
    11: "budget for second ratings",
    12: "report the rate with its interval, confidence and sample size",
    13: "nothing leaves the denominator",
    14: "report agreement on its own",
    15: "size again once the rate is known",
    16: "say whether the evidence is sufficient",
}
