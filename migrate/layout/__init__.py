"""Working out a repository's layout: where the resources, the hosts and the hosts' values are.

The questions are answered in this order, and each answer records the `Evidence` for it:

1. Where are the resources?  `resource_search`
2. Where are the hosts?  `host_search`, with `host_collections` to look inside racks and groups.
3. Under which key do hosts hold values?  `key_search` decides: `possible_keys` lists the keys,
   `key_ranking` compares them, and `commented_examples` is the fallback.
4. In which style?  `value_format`

`clues` holds what steps 2 to 4 know from the other files. Two modules run only on demand:
`non_hosts` checks the hosts before a value goes to all of them, and `key_candidates` lists what to
try on the builder when step 3 or 4 is left open. This package edits nothing.

To add a kind of evidence, write it as one function, and call it at its rank in `find_resources`,
`find_hosts` or `key_ranking._best_keys`. Evidence for a key that no host has yet goes in
`KeyFinder._key_for` instead. A new word, such as another name for `hosts`, only needs adding to
`migrate/vocabulary.py`. Test the decision with a row in `tests/test_layout_search.py`, and the
whole migration with a case in `tests/data/cases/finding_*.yaml`.

For hosts, return `Evidence.NAME` only if the key itself says that these are hosts. With any other
evidence, `non_hosts` also looks for similar collections that may hold more of them. Pass a
collection through `host_collections_in` if its records may be racks or groups.

Weak `Evidence` for a key does not stop a run. It is shown in the summary, and it lets --verify try
more keys. A run stops only if a host must gain a value under a `Key` that has `rivals`, has an
`objection`, or has no `styles`. So evidence that could be a coincidence must set one of those.
"""
