"""An example of each statement, by its first word, for messages and for editors."""

POPULATION_LINES = {
    "source": 'source "logs/{run}/*.parquet"',
    "table": 'table "logs.replies"',
    "format": "format jsonl",
    "encoding": 'encoding "cp1252"',
    "id": "id request_id",
    "items": "items 200_000 per week",
    "show": "show prompt, response",
    "attach": "attach screenshot",
    "where": 'where environment == "production" and region in ["eu", "us"]',
}

RUBRIC_LINES = {
    "criterion": "rubric",
    "critical": "rubric",
    "pass": "criterion",
    "fail": "criterion",
    "unknown": "criterion",
}
"""The block that each line of a rubric belongs in."""

FORMS = POPULATION_LINES | {
    "plan": 'plan "Weekly review"',
    "purpose": "purpose triage",
    "population": 'population eval_results "Every answer of the release candidate"',
    "tier": "tier moderate",
    "precision": "precision ±3pp at 95%",
    "sizing": "sizing exact",
    "expect": "expect 5% unacceptable",
    "claim": "claim acceptable above 90%",
    "detect": "detect 5% to 7% unacceptable power 80%",
    "review": "review 500",
    "budget": "budget 800 ratings",
    "strata": "strata by task",
    "rubric": 'rubric { criterion correct "Is the answer correct?" }',
    "double_code": "double_code 10%",
    "reviewers": "reviewers ana, bo",
    "adjudicator": "adjudicator chen",
    "seed": 'seed announced "The first drand round of the month"',
    "select": "select lowest confidence",
    "waive": 'waive thin-stratum "Only the overall rate matters."',
    "criterion": 'criterion correct "Is the answer correct?"',
    "critical": 'critical criterion safe "Is the reply free of harmful advice?"',
    "pass": 'pass "Every claim has a source."',
    "fail": 'fail major "The meaning is lost."',
    "unknown": 'unknown "The sources are not shown."',
}
