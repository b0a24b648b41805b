- id: resourcemap-check
  name: no new resourcemap entries
  description: Fail on resourcemap entries that are not in the baseline.
  entry: resourcemap-migrate --check
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
  pass_filenames: false
  # Any file may be named as configuration, and deleting one can be drift too.
  always_run: true
