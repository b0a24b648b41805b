# From the preview to the pull request: what the tool suggests, and what it leaves for the user.
- name: no line to paste multiplies a pool
  resources: |
    resources:
      - name: card
        type: String
        resourcemap:
          - {value: a100, location: [node01, node02]}
      - name: seats
        type: Numeric
        resourcemap:
          - {value: 16, location: [node01, node02]}
  stays: [card, seats]
  says: [--dry-run --per-host card, "makes 32 in the cluster", not --per-host card --per-host seats]

- name: a new flag on two hosts is not offered as a pool
  then:
    - replace: {resources: ["resources:\n", "resources:\n  - {name: avx512, type: Boolean, resourcemap: [{value: true, location: [node01, node02]}]}\n"]}
      exit: 1
      says: [--per-host avx512, not share one pool]

- name: a map with a pool in it stays, and says how to fold the rest
  resources: &mixed |
    resources:
      - name: tokens
        type: Numeric
        resourcemap:
          - {value: 10, location: [node01]}  # its own dongle
          - {value: 30, location: [node02, node03]}  # they share one
  stays: [tokens]
  says: [--split tokens]

- name: its entries for single hosts can fold
  resources: *mixed
  stays: [tokens]
  then:
    - args: --split tokens
      has: {hosts: "tokens: 10  # its own dongle", resources: "value: 30.*they share one"}
      lacks: {hosts: "tokens: 30", resources: "value: 10"}
    - {exit: 0}
    - {args: --dry-run --split tokens, says: [nothing to do]}

- name: unless that would change who `others` are
  resources: "resources:\n  - name: seats\n    type: Numeric\n    resourcemap:\n      - {value: 2, location: [node01]}\n      - {value: 5, location: [others]}\n"
  args: --split seats
  exit: 1
  says: [others]

- name: a queue that selects on a folded resource is shown
  files: {src/configs/queues.yaml: "queues:\n  - name: legacy\n    res_req: select[gpus==0]\n"}
  says: ["queues.yaml:3"]

- name: a name that another file defines is not taken for a host that is gone
  resources: "resources:\n  - name: bigmem\n    type: Boolean\n    resourcemap:\n      - {value: true, location: [fat_nodes]}\n"
  files: {src/configs/hostgroups.yaml: "hostgroups:\n  fat_nodes: [node01, node02]\n"}
  exit: 1
  says: ["hostgroups.yaml:2", not --park-unknown]

- name: a baseline that git ignores would not reach CI
  resources: "resources:\n  - name: seats\n    type: Numeric\n    resourcemap:\n      - {value: 16, location: [all]}\n"
  setup: git init -q && echo '*.json' > .gitignore && git add -A
  stays: [seats]
  first: [{args: "", says: [git add -f]}, {shell: rm .resourcemap-baseline.json, args: --dry-run}]

- name: the preview says how to get the pull request's text
  says: [--format markdown]

- name: a comment that is also about another key stays
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {
        # keep-sorted start
        # resourcemap and tags have no wire field.
        # Do not remove tags: the mailer reads it.
        "resourcemap",
        "tags",
        # keep-sorted end
    }
  build_after: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {
        # keep-sorted start
        # resourcemap and tags have no wire field.
        # Do not remove tags: the mailer reads it.
        "tags",
        # keep-sorted end
    }

- name: with --park, a map in a test does not keep the key
  resources: "resources:\n  - name: seats\n    type: Numeric\n    resourcemap:\n      - {value: 16, location: [all]}\n"
  build: "_UNMAPPED_BUT_VALID_ITEM_KEYS = {'comment', 'resourcemap'}\n"
  files: {tests/test_build.py: "ITEM = {'name': 'x', 'resourcemap': [{'value': 1, 'location': ['a']}]}\n"}
  args: --park
  build_after: "_UNMAPPED_BUT_VALID_ITEM_KEYS = {'comment'}\n"
  says: ["tests/test_build.py:1"]

- name: --park is offered if only a test has a map
  build: &allows "_UNMAPPED_BUT_VALID_ITEM_KEYS = {'comment', 'resourcemap'}\n"
  files: &fixture {tests/data/one.yaml: &one "- name: x\n  resourcemap: [{value: 1, location: [a]}]\n"}
  says: [--dry-run --park, "tests/data/one.yaml:2"]
  then:
    - {args: --dry-run, says: [--dry-run --park]}
    - {args: --park, says: ["tests/data/one.yaml:2"], lacks: {build: resourcemap}}
    - {exit: 0}

- name: a map outside the tests keeps the key even with --park
  build: *allows
  files: {<<: *fixture, extra/one.json: '{"resourcemap": [{"value": 1, "location": ["a"]}]}'}
  first: [{args: --dry-run, says: [not --park]}]
  args: --park
  says: [a resourcemap in extra/one.json., not update these tests]

- name: --park is not offered for a JSON file
  build: *allows
  resources: '{"resources": [{"name": "seats", "resourcemap": [{"value": 4, "location": ["all"]}]}]}'
  stays: [seats]
  says: [not --park]

- name: --park is not offered if --per-host folds every map
  build: *allows
  resources: "- {name: card, type: String, resourcemap: [{value: a100, location: [node01, node02]}]}\n"
  stays: [card]
  says: [--dry-run --per-host card, not --park]

- name: only whole words outside comments, in the cluster's own YAML, are uses
  files:
    src/configs/queues.d/a.yml: "# gpus\n- ngpus\n- gpus_free\n- rusage[gpus=1]\n"
    src/configs/tests/b.yaml: "- gpus\n"
    src/configs/lab/resources.yaml: "- name: gpus\n"
    src/configs/lab/hosts.yaml: "- name: lab01\n"
    src/configs/lab/c.yaml: "- gpus\n"
    deploy/d.yaml: "- gpus\n"
  says: ["a.yml:4", "not a.yml:1", "not a.yml:2", "not a.yml:3", not b.yaml, not c.yaml, not d.yaml]

- name: a pool on a group of another file is not told to drop it
  resources: "- {name: seats, resourcemap: [{value: 4, location: [fat_nodes, node01]}]}\n"
  files: {src/configs/hostgroups.yaml: "fat_nodes: [node02, node03]\n"}
  first: [{exit: 1, says: ["hostgroups.yaml:1"]}]
  stays: [seats]
  says: ["hostgroups.yaml:1", If it is a group]

- name: a host that no file has can still be parked
  resources: "- name: gpus\n  resourcemap:\n  - {value: 4, location: [fat_nodes]}\n  - {value: 2, location: [fat]}\n"
  files: {src/configs/hostgroups.yaml: "fat_nodes: [node02, node03]\n"}
  exit: 1
  says: ["hostgroups.yaml:1", --park-unknown]

- name: a host in both parts of a map stops --split
  resources: "- {name: tokens, resourcemap: [{value: 1, location: node01}, {value: 5, location: [node01, node02]}]}\n"
  first: [{args: --dry-run, says: [not --split]}]
  args: --split tokens
  exit: 1
  says: [this entry covers node01]

- name: --split and --per-host contradict each other
  resources: *mixed
  args: --split tokens --per-host tokens
  exit: 1
  says: [only one of the two]

- name: --split needs a resource's name
  args: --split gpu
  exit: 2
  says: [Did you mean `gpus`]

- name: --skip wins over --split
  resources: *mixed
  args: --split tokens --skip tokens
  stays: [tokens]

- name: --only holds --split back, and it is not recorded
  resources: |
    resources:
      - {name: gpus, resourcemap: [{value: 4, location: node01}]}
      - name: tokens
        resourcemap:
          - {value: 10, location: [node01]}
          - {value: 30, location: [node02, node03]}
  args: --only gpus --split tokens
  gains: {node01: {gpus: 4}}
  stays: [tokens]
  then:
    - args: --only tokens --split tokens
      has: {hosts: "tokens: 10", baseline: '"30"'}
      lacks: {baseline: 'split|"10"'}
    - {exit: 0, says: [not notice]}

- name: the comment of a dropped value stays above the split map
  hosts: "hosts:\n  - {name: node01, resources: {tokens: 12}}\n  - name: node02\n  - name: node03\n"
  resources: *mixed
  first: [{args: --split tokens, exit: 1, says: [--prefer-hosts]}]
  stays: [tokens]
  then:
    - args: --split tokens --prefer-hosts
      has: {resources: "hosts.yaml has 12:\n    # its own dongle\n    resourcemap:\n      - .value: 30"}
    - {exit: 0}
