- id: resourcemap-check
  name: no new resourcemap entries
  description: Fail on resourcemap entries that are not in the baseline.
  entry: resourcemap-migrate --check
  language: python
  pass_filenames: false
  # Any file may be named as configuration, and deleting one can be drift too.
  always_run: true
