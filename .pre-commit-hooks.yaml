# Deleting a file or changing a link can break loading, so both hooks run on every commit.
# `verbose` shows warnings, which pass; a clean run prints nothing.
- id: loadlint
  name: loadlint
  description: Find the instructions that coding agents skip, cut or block, and hidden orders.
  entry: loadlint
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: loadlint-new
  name: loadlint (new findings)
  description: The same, but fail only on the findings that the commit brings in.
  entry: loadlint --since HEAD
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
