"""What a run found and did: building the report, and rendering it in each format.

`report` has the data. `plan_report` builds it from a plan, with `cluster_summary`, `map_notes`
and `open_choices`; `builder_verdict` adds the builder proof.

`machine` renders it for programs. For people, `outline` and `migration_outline` arrange it into
the blocks of `blocks`, with `passages` and `tables`, and `text` or `markdown` renders those.
"""
