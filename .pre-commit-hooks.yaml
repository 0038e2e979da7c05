- id: leanproof
  name: leanproof
  description: Checks the functions with @proves against their proofs and pins
  # In the project's own environment, since the gate imports the project.
  language: system
  entry: pytest -q -m leanproof --leanproof-locked
  pass_filenames: false
  # A deleted file can break a proof too, and pre-commit lists none.
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
