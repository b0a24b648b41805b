# An edit changes one host alone, whatever anchors, merge keys and defaults share.
- name: an aliased mapping changes for one host only
  hosts: |
    hosts:
      - name: node01
        resources: &common
          slots: 8
      - name: node02
        resources: *common
      - name: node03
        resources: *common
  rewrites: 4

- name: a profile's values are not hidden
  hosts: |
    profiles:
      big: &big
        model: epyc
        resources:
          slots: 64
    hosts:
      - name: node01
        <<: *big
      - name: node02
        <<: *big
      - <<: *big
        name: node03

- name: a host that is another's profile
  hosts: |
    hosts:
      - &first
        name: node01
        resources:
          slots: 8
      - <<: *first
        name: node02
      - <<: *first
        name: node03
  rewrites: 3

- name: a conflict through a profile
  hosts: |
    big: &big
      resources: {gpus: 8}
    hosts:
      - {name: node01, <<: *big}
      - {name: node03}
  exit: 1
  says: [node01]

- name: defaults are carried along
  hosts: |
    defaults:
      resources:
        slots: 8
    hosts:
      - name: node01
      - name: node02
      - name: node03

- name: the anchor moves to the first alias that keeps the old values
  hosts: |
    hosts:
      - name: node01
        resources: &common  # standard
          slots: 8
      - name: node02
        resources: *common  # same
      - name: node03
        resources: *common
      - name: node04
        resources: *common
  rewrites: 3
  hosts_has: ['resources: &common  # same\n +slots: 8\n', 'node04\n +resources: \*common']

- name: an alias of an unchanged mapping is merged, in a file that merges
  hosts: |
    common: &common {slots: 8}
    spare: &spare {<<: *common}
    hosts:
      - name: node01
        resources: *common
      - name: node03
        resources: *common
  rewrites: 2
  hosts_has: ['resources: \{<<: \*common, gpus: 4\}']

- name: a host that is an alias of a profile
  hosts: |
    big: &big
      resources:
        slots: 64
    hosts:
      node01: *big  # first
      node02: *big
      node03: *big
      node04: {<<: *big}
  rewrites: 2
  hosts_has: ['node01:  # first\n +<<: \*big\n']

- name: an heir of a host with no values gains none
  hosts: |
    hosts:
      - name: node02
        resources: {slots: 8}
      - &first
        name: node01
      - <<: *first
        name: node04
      - name: node03

- name: an empty profile host, and a range that inherits from it
  hosts: |
    hosts:
      node01: &first {}
      node[02-04]:
        <<: *first
      node05: {resources: {slots: 8}}
  rewrites: 2

- name: an alias of a host that inherits from one that gains
  hosts: |
    hosts:
      - &a {name: node01, resources: {slots: 8}}
      - &b {name: node02, resources: {slots: 4}, <<: *a}
      - {name: node03}
    primary: *b
  rewrites: 4

- name: a map that comes from a template
  resources: |
    template: &cards
      type: Numeric
      resourcemap:
        - {value: 4, location: [node01]}
    resources:
      - name: gpus
        <<: *cards
      - <<: *cards
        name: heat
        interval: 30
  gains: {node01: {gpus: 4}}
  stays: [heat]
  rewrites: 1

- name: a resource that is another's template
  resources: |
    resources:
      - &cards
        name: gpus
        type: Numeric
        resourcemap:
          - {value: 4, location: [node01]}
      - <<: *cards
        name: fans
      - <<: *cards
        name: heat
        interval: 30
  gains: {node01: {gpus: 4, fans: 4}}
  stays: [heat]
  rewrites: 2

- name: removing a map uncovers no inherited one
  resources: |
    resources:
      seats: &pool
        type: Numeric
        resourcemap:
          - {value: 9, location: [all]}
      gpus:
        <<: *pool
        resourcemap:
          - {value: 4, location: [node01]}
      more: *pool
  gains: {node01: {gpus: 4}}
  stays: [seats, more]
  rewrites: 1

- name: two resources share one map
  resources: |
    resources:
      - name: gpus
        resourcemap: &map
          - {value: 4, location: [node01]}  # new
      - name: fans
        resourcemap: *map
  gains: {node01: {gpus: 4, fans: 4}}
  hosts_has: ['gpus: 4  # new\n +fans: 4$']

- name: a parked alias is written out
  resources: |
    resources:
      - name: gpus
        resourcemap:
          - {value: 4, location: &one [node01]}
      - name: heat
        interval: 30
        resourcemap:
          - {location: *one}  # sensor
  args: --park
  gains: {node01: {gpus: 4}}
  resources_has: ['# +- \{location: \[node01\]\}']

- name: an anchor with a dot in its name
  hosts: "hosts:\n  - name: node01\n    resources: &x.y {slots: 8}\n  - name: node03\n    resources: *x.y\n"
  resources: "resources:\n  - name: gpus\n    resourcemap:\n      - {value: 4, location: [nowhere]}\n"
  exit: 1
  says: [nowhere]

- name: a host called DEFAULT gives its values and gains none
  args: --server all
  hosts: |
    hosts:
      - name: DEFAULT
        resources: [slots=8]
      - name: node01
      - name: desk01
        server: 0
  resources: "resources:\n  - name: console\n    resourcemap:\n      - {value: 1, location: default}\n"
  gains: {node01: {console: "1"}}
  hosts_has: ['\[slots=8, console=1\]']
  says: [copy of the default]

- name: inherited values with an anchor of their own are merged
  hosts: |
    base: &base
      resources: &values
        slots: 8
    hosts:
      - name: node01
        <<: *base
      - name: node03
        <<: *base
  hosts_has: ['resources:\n +<<: \*values\n +gpus: 4']

- name: the summary names hosts that got a copy of a profile's values
  hosts: |
    base: &base
      resources: {slots: 8}
    hosts:
      - name: node01
        <<: *base
      - name: node03
  says: ["will not reach them: node01."]

- name: a comment beside a merge key that goes
  resources: |
    template: &cards
      resourcemap:
        - {value: 4, location: [node01]}
    resources:
      - name: gpus
        <<: *cards  # as usual
  gains: {node01: {gpus: 4}}
  rewrites: 1

- name: an inherited key is overridden in its own letter case
  hosts: |
    big: &big
      Resources: {slots: 64}
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node03
        <<: *big
  rewrites: 1
  hosts_has: ['Resources: \{slots: 64, gpus: 2\}']

- name: values as fields of a host that another merges
  hosts: |
    hosts:
      - &first
        name: node01
        slots: 8
      - <<: *first
        name: node02
      - name: node03
  args: --key .
  exit: 2
  says: [node02 merges a host that gains]

- name: an heir of a host that had only the defaults keeps just those
  hosts: |
    defaults:
      resources: {slots: 8}
    hosts:
      - &first
        name: node01
      - <<: *first
        name: node02
      - name: node03
  hosts_after: |
    defaults: {resources: {slots: 8}}
    hosts:
      - {name: node01, resources: {slots: 8, gpus: 4}}
      - {name: node02, resources: {slots: 8}}
      - {name: node03, resources: {slots: 8, gpus: 2}}

- name: no merge key enters a file that has none
  hosts: |
    common: &common
      slots: 8
    hosts:
      - name: node01
        resources: *common
      - name: node03
        resources: *common
  rewrites: 2
  hosts_has: ['\A[^<]*\Z']

- name: a copy of an anchored host keeps a plain list item plain
  hosts: |
    hosts:
      - &first
        name: node01
        gres: [gpu:a100:4]
        resources:
          slots: 8
      - name: node03
    primary: *first
  rewrites: 3
  hosts_has: ['^primary:\n  name: node01\n  gres: \[gpu:a100:4\]$']
