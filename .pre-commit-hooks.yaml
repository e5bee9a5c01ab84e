- id: lensgate
  name: lensgate
  description: Review the staged change. Needs Python 3.11 or later and a model's key.
  entry: lensgate review --staged
  language: python
  pass_filenames: false
  # A commit that only deletes files matches none, and must be reviewed too.
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
