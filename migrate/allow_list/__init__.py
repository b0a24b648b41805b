"""Finding, editing and proving the allow-list in build.py. Knows no YAML."""
