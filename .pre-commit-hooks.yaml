# The first two always run, because pre-commit passes no deleted file, and a deleted rubric breaks its plans.
- id: reviewplan-check
  name: reviewplan check
  description: Check review plans against the review standard.
  entry: reviewplan check --staged
  language: python
  files: \.(rplan|rubric)$
  always_run: true
  require_serial: true
  # Without this, warnings would be hidden whenever the hook passes.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]

- id: reviewplan-compile
  name: reviewplan compile
  description: Check review plans, and write each one's protocol, sampling config and report skeleton.
  entry: reviewplan compile --hook --staged
  language: python
  files: \.(rplan|rubric)$
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]

- id: reviewplan-fmt
  name: reviewplan fmt
  description: Format review plans and rubrics.
  entry: reviewplan fmt
  language: python
  files: \.(rplan|rubric)$
  require_serial: true
