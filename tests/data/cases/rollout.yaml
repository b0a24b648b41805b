- name: one resource at a time, with CI green between
  resources: &two |
    resources:
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: 4, location: [node01]}
      - name: disks
        type: Numeric
        resourcemap:
          - {value: 2, location: [node02]}
      - name: seats
        type: Numeric
        resourcemap:
          - {value: 5, location: [all]}
  args: --only gpus
  gains: {node01: {gpus: 4}}
  stays: [disks, seats]
  then:
    - {replace: {resources: ["value: 2", "value: 3"]}, exit: 1, says: [disks]}
    - {args: --only disks, has: {hosts: "disks: 3"}, lacks: {baseline: pending}}
    - {exit: 0}

- name: drift is frozen before the migration
  resources: *two
  first:
    - {args: --freeze, lacks: {hosts: gpus}}
    - {exit: 0}
    - {replace: {resources: ["value: 2", "value: 3"]}, exit: 1, says: [disks]}
  gains: {node01: {gpus: 4}, node02: {disks: 3}}
  stays: [seats]

- name: entries for retired hosts become comments
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment", "resourcemap"}
  build_after: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment"}
  resources: |
    resources:
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: 4, location: [node01]}
          - {value: 7, location: [retired9]}
  first: [{args: --dry-run, exit: 1, says: [--park-unknown]}]
  args: --park-unknown
  says: [retired9]
  gains: {node01: {gpus: 4}}
  resources_has: ['#.*7.*retired9']

- name: a folded default still covers new hosts
  args: --server all
  resources: "resources:\n  - name: scratch\n    type: Numeric\n    resourcemap:\n      - {value: 800, location: [default]}\n"
  gains: {"node[01-03]": {scratch: 800}}
  then:
    - {replace: {hosts: ["hosts:\n", "hosts:\n  - {name: desk01, server: false}\n"]}}
    - {replace: {hosts: ["hosts:\n", "hosts:\n  - name: node04\n"]}, exit: 1, says: ["hosts.yaml:2", node04, scratch, "800"]}
    - {replace: {hosts: ["name: node04", "{name: node04, resources: {scratch: 0}}"]}}

- name: a snapshot locks the values
  args: --snapshot values.txt
  may_change: [values.txt]
  check_args: --snapshot values.txt
  then:
    - {args: &check --check --snapshot values.txt, replace: {hosts: ["hosts:", "# reworded\nhosts:"]}, has: {values.txt: gpus}}
    - {args: *check, replace: {hosts: ["gpus: 4", "gpus: 40"]}, exit: 1, says: [node01, "40", "@@"]}
    - {args: --update-baseline --snapshot values.txt, has: {values.txt: "40"}}
    - {args: *check}

- name: a report for a pull request
  resources: *two
  first:
    - {args: --dry-run --format markdown, says: ["|", gpus, node01, seats, "```diff"]}
  gains: {node01: {gpus: 4}, node02: {disks: 2}}
  stays: [seats]

- name: the hint for a pool gives the total that it would make
  resources: "resources:\n  - name: seats\n    type: Numeric\n    resourcemap:\n      - {value: 250, location: [all]}\n"
  stays: [seats]
  says: ["750", not 0 -> 0]

- name: a changed leftover is shown as changed
  resources: "resources:\n  - name: seats\n    type: Numeric\n    resourcemap:\n      - {value: 250, location: [all]}\n"
  stays: [seats]
  then: [{replace: {resources: ["250", "300"]}, exit: 1, says: ["250", "300", not matches nothing]}]

- name: a version 1 baseline opens whole
  resources: *two
  baseline: |
    {
      "version": 1,
      "accepted": [
        {"file": "src/configs/resources.yaml", "resource": "disks", "kind": "skip"},
        {"file": "src/configs/resources.yaml", "resource": "disks", "value": "2", "location": ["node02"], "kind": "skipped-entry"},
        {"file": "src/configs/resources.yaml", "resource": "seats", "value": "5", "location": ["all"], "kind": "entry"},
        null
      ]
    }
  gains: {node01: {gpus: 4}}
  stays: [disks, seats]

- name: a folded group covers its new members alone
  hosts: "hosts:\n  - name: node01\n    model: epyc\n    resources:\n      slots: 8\n"
  resources: "resources:\n  - name: ports\n    resourcemap:\n      - {value: 2, location: [epyc]}\n"
  args: --per-host ports
  gains: {node01: {ports: 2}}
  then:
    - {replace: {hosts: ["hosts:\n", "hosts:\n  - {name: node02, model: xeon}\n"]}}
    - {replace: {hosts: [xeon, EPYC]}, exit: 1, says: [missing-value, node02]}
    - {args: --update-baseline, has: {baseline: rule}}
    - {exit: 1}
    - {write: {resources: "resources:\n  - name: slots\n"}, exit: 1, says: [broken-rule, ports]}

- name: a rule spares the hosts that it excludes
  resources: "resources:\n  - name: ports\n    resourcemap:\n      - {value: 2, location: [all, ~node02]}\n"
  args: --per-host ports --server all
  gains: {node01: {ports: 2}, node03: {ports: 2}}

- name: maps that are blocked, empty or malformed can wait
  resources: |
    resources:
      - {name: a, resourcemap: [{value: 1, location: [retired9]}]}
      - {name: b, resourcemap: []}
      - {name: c, resourcemap: soon}
      - name: gpus
        resourcemap:
          - {value: 4, location: [node01]}
  args: --only gpus
  gains: {node01: {gpus: 4}}
  stays: [a, b, c]
  then:
    - {replace: {resources: ["resourcemap: []", "resourcemap: [{value: 1, location: node02}]"]}, exit: 1, says: [--only b]}

- name: a parked entry keeps its comment, and a pool loses only its unknown hosts
  resources: |
    resources:
      - name: gpus
        type: Numeric
        resourcemap:
          - value: lots  # scrapped in May
            location: [old1]
          - {value: 2, location: [node01, old2, old3]}
  args: --park-unknown --per-host gpus
  gains: {node01: {gpus: 2}}
  says: ["old[1-3]"]
  resources_has: ['# scrapped in May', '# - \{value: lots, location: \[old1\]\}', 'location: \["old\[2-3\]"\]']

- name: a host that may be in an included file is not parked
  hosts: "hosts:\n  - {name: node01, resources: {slots: 8}}\n  - !include rack2.yaml\n"
  args: --park-unknown
  exit: 2
  says: ["hosts.yaml:3"]

- name: one conflict is one finding
  hosts: "hosts:\n  - name: node[01-03]\n    resources: {gpus: 8}\n"
  resources: "resources:\n  - name: gpus\n    resourcemap:\n      - {value: 4, location: [all]}\n"
  args: --per-host gpus
  exit: 1
  says: ["for node[01-03] this map says 4", "says 8", 1 problem]

- name: the hint for a pool names its cluster if another has that name
  resources: &pool "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: [all]}\n"
  files: {lab/resources.yaml: *pool, lab/hosts.yaml: "hosts:\n  - name: lab01\n"}
  stays: [seats]
  says: [--per-host seats --resources lab/resources.yaml]

- name: a snapshot overwrites no other file
  files: {notes.txt: "mine\n"}
  args: --snapshot notes.txt
  exit: 2
  says: [no snapshot]

- name: a rule outlives the map that showed where the resources are
  args: --server all
  resources: "spec:\n  catalog:\n    ports:\n      unit: each\n      resourcemap:\n        - {value: 2, location: [default]}\n"
  gains: {"node[01-03]": {ports: 2}}
  then:
    - {replace: {hosts: ["hosts:\n", "hosts:\n  - name: node04\n"]}, exit: 1, says: [missing-value, node04]}
