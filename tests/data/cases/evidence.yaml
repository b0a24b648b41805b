# Where the hosts are
- name: both sections under a wrapper
  hosts: |
    cluster:
      name: east
      hosts:
        - name: node01
          resources:
            slots: 8
        - name: node03
  resources: |
    version: 2
    spec:
      items:
        - name: gpus
          type: Numeric
          resourcemap:
            - {value: 4, location: [node01]}
  hosts_after: "cluster: {name: east, hosts: [{name: node01, resources: {slots: 8, gpus: 4}}, {name: node03}]}"

- name: nodes beside settings
  hosts: |
    cluster:
      name: east
    nodes:
      - name: node01
        resources:
          slots: 8
      - name: node03
  resources: &everywhere |
    resources:
      - name: slots
        type: Numeric
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: 4, location: [default]}
  hosts_after: |
    cluster: {name: east}
    nodes: [{name: node01, resources: {slots: 8, gpus: 4}}, {name: node03, resources: {gpus: 4}}]

- name: hosts in racks
  hosts: &racks |
    racks:
      - name: r1
        hosts:
          - name: node01
            resources:
              slots: 8
      - name: r2
        hosts:
          - name: node03
  resources: *everywhere
  hosts_after: |
    racks:
      - {name: r1, hosts: [{name: node01, resources: {slots: 8, gpus: 4}}]}
      - {name: r2, hosts: [{name: node03, resources: {gpus: 4}}]}

- name: groups of groups
  hosts: |
    all:
      children:
        compute:
          hosts:
            node01:
              resources:
                slots: 8
        login:
          hosts:
            node03:
              address: 10.0.0.3
  resources: *everywhere
  first: [{args: --dry-run, exit: 1, says: ["node03, set apart by the group login"]}]
  args: --per-host gpus
  hosts_after: |
    all:
      children:
        compute: {hosts: {node01: {resources: {slots: 8, gpus: 4}}}}
        login: {hosts: {node03: {address: 10.0.0.3, resources: {gpus: 4}}}}

- name: a block of settings is no host
  hosts: &settings |
    ssh:
      port: 22
    node01:
      model: epyc
      resources:
        slots: 8
    node03:
      model: epyc
  resources: *everywhere
  exit: 2
  says: [ssh is not evidently a host, --ignore-key ssh]
  hosts_after: &settings_after |
    ssh: {port: 22}
    node01: {model: epyc, resources: {slots: 8, gpus: 4}}
    node03: {model: epyc, resources: {gpus: 4}}

- name: and can be named as none
  hosts: *settings
  resources: *everywhere
  args: --ignore-key ssh
  check_args: --ignore-key ssh
  hosts_after: *settings_after

- name: a rack is no host
  hosts: &unmarked |
    hosts:
      rack1:
        node01:
          resources:
            slots: 8
      rack2:
        node03:
          resources:
            slots: 8
  resources: *everywhere
  hosts_after: &unmarked_after |
    hosts:
      rack1: {node01: {resources: {slots: 8, gpus: 4}}}
      rack2: {node03: {resources: {slots: 8, gpus: 4}}}

- name: the path to the hosts can be given
  hosts: *unmarked
  resources: *everywhere
  args: &path --hosts-at "hosts.*"
  check_args: *path
  hosts_after: *unmarked_after

- name: an included file is no host
  hosts: "hosts:\n  - name: node01\n    resources:\n      slots: 8\n  - !include rack2.yaml\n"
  resources: *everywhere
  exit: stop
  says: ["hosts.yaml:5"]

# Groups
- name: a host group is a pool
  hosts: &groups |
    hosts:
      - name: node01
        resources:
          slots: 8
      - name: node02
      - name: node03
    hostgroups:
      - name: signoff
        members: [node01, node02]
  resources: &on_group |
    resources:
      - name: seats
        type: Numeric
        resourcemap:
          - {value: 4, location: [signoff]}
  stays: [seats]
  says: [shared]

- name: per-host gives each member the value
  hosts: *groups
  resources: *on_group
  args: --per-host seats
  gains: {node01: {seats: 4}, node02: {seats: 4}}

- name: a rack is a group too
  hosts: *racks
  resources: "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: [r1]}\n"
  hosts_after: *racks
  stays: [seats]

# Where the values are
- name: values under a nested key
  hosts: |
    hosts:
      - name: node01
        resources:
          ncpus: 32
          custom:
            slots: 8
      - name: node03
        resources:
          ncpus: 64
  hosts_after: |
    hosts:
      - {name: node01, resources: {ncpus: 32, custom: {slots: 8, gpus: 4}}}
      - {name: node03, resources: {ncpus: 64, custom: {gpus: 2}}}

- name: thresholds are not values
  hosts: |
    hosts:
      - name: node01
        resources: [ssd]
        thresholds: {slots: 2}
      - name: node03
  exit: 2

- name: an empty key that the schema has
  hosts: |
    hosts:
      - name: node01
        extra_resources: []
      - name: node03
        extra_resources: []
  schema: |
    @0xd1c3f2a47b9e8605;
    struct Pair { name @0 :Text; value @1 :UInt32; }
    struct Host { name @0 :Text; extraResources @1 :List(Pair); }
    struct ClusterConfig { hosts @0 :List(Host); }
  args: --style records
  key: extra_resources
  rewrites: 2

- name: the value field of a record is not guessed
  hosts: |
    hosts:
      - name: node01
        resources:
          - {name: os, text: linux}
          - {name: slots, number: 8}
  resources: &one "resources:\n  - {name: slots, type: Numeric}\n  - {name: os, type: String}\n  - name: gpus\n    type: Numeric\n    resourcemap:\n      - {value: 4, location: [node01]}\n"
  hosts_after: "hosts: [{name: node01, resources: [{name: os, text: linux}, {name: slots, number: 8}, {name: gpus, number: 4}]}]"

- name: an include is not a string of tokens
  hosts: "hosts:\n  - name: node01\n    resources: !include gpu.yaml\n  - name: node03\n    resources: {slots: 8}\n"
  exit: stop
  says: ["hosts.yaml:3"]

- name: nor is a template
  hosts: "hosts:\n  - name: node01\n    resources: \"{{ gpu_profile }}\"\n  - name: node03\n    resources: {slots: 8}\n"
  exit: stop
  says: ["hosts.yaml:3"]

# Values that may be live already
- name: a field of the host
  hosts: "hosts:\n  - name: node01\n    gpus: 8\n    resources:\n      slots: 8\n  - name: node03\n"
  exit: 1
  says: ["hosts.yaml:3", node01]

- name: a group's value
  hosts: &group_value |
    hosts:
      - name: node01
        resources:
          slots: 8
      - name: node03
    groups:
      - name: big
        members: [node01]
        resources:
          gpus: 8
  exit: 1
  says: ["hosts.yaml:10", --ignore-key]

- name: unless the user says that it is none
  hosts: *group_value
  args: --ignore-key groups

- name: a profile by name, which a first value might hide
  hosts: |
    profiles:
      big:
        resources: {slots: 64}
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node03
        profile: big
  exit: stop
  says: [node03]

- name: two default records
  hosts: |
    hosts:
      - name: DEFAULT
        resources:
          slots: 8
      - name: node03
      - name: DEFAULT
        resources:
          slots: 64
      - name: node01
  exit: stop
  says: ["hosts.yaml:6"]

- name: an exclusive resource is the same resource
  hosts: "hosts:\n  - name: node01\n    resources: \"(linux !bigmem slots=8)\"\n"
  resources: "resources:\n  - name: bigmem\n    type: Boolean\n    resourcemap:\n      - {value: true, location: [node01]}\n"

# What is written
- name: each value is written as its type
  resources: |
    resources:
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: "4", location: [node01]}
      - name: cuda
        type: String
        resourcemap:
          - {value: 12.10, location: [node01]}
      - name: ib
        type: Boolean
        resourcemap:
          - {value: no, location: [node01]}
  gains: {node01: {gpus: 4, cuda: "12.10", ib: false}}
  hosts_has: ['ib: false$']

- name: numbers are quoted where the hosts quote theirs
  hosts: "hosts:\n  - name: node01\n    resources:\n      slots: \"8\"\n  - name: node03\n"
  gains: {node01: {gpus: "4"}, node03: {gpus: "2"}}

- name: a number that loaders read differently blocks
  resources: "resources:\n  - name: gpus\n    type: Numeric\n    resourcemap:\n      - {value: 010, location: [node01]}\n"
  exit: 1
  says: ["010"]

- name: a time is text in a flow mapping
  hosts: "hosts:\n  - name: node01\n    resources: {slots: 8}\n"
  resources: "resources:\n  - name: window\n    type: String\n    resourcemap:\n      - value: 12:00:00\n        location: [node01]\n"
  gains: {node01: {window: "12:00:00"}}
  rewrites: 1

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

- name: a comment keeps the file's spacing
  hosts: "hosts:\n  - name: node01\n    resources:\n      slots: 8 # licensed\n"
  resources: "resources:\n  - name: gpus\n    resourcemap:\n      - value: 4 # A100\n        location: [node01]\n"
  gains: {node01: {gpus: 4}}
  hosts_has: ['gpus: 4 # A100$']

- name: a linter's directives do not travel
  resources: |
    resources:
      - name: gpus
        resourcemap:
          # yamllint disable rule:braces
          - { value: 4, location: [node01] }
          # yamllint enable
  gains: {node01: {gpus: 4}}
  hosts_has: ['\A[^#]*\Z']

- name: comments above unindented entries travel
  resources: |
    resources:
      - name: gpus
        resourcemap:
          # first rack
        - value: 4
          location: [node01]
          # second rack
        - value: 2
          location: [node03]
  gains: {node01: {gpus: 4}, node03: {gpus: 2}}
  hosts_has: ['# second rack\n +gpus: 2']

- name: a range whose other fields count along is not split
  hosts: "hosts:\n  - name: node[01-03]\n    address: 10.0.0.[1-3]\n    resources:\n      slots: 8\n"
  exit: stop
  says: ["hosts.yaml:"]

# LSF's spellings
- name: intervals
  resources: |
    resources:
      - name: heat
        type: Numeric
        updateInterval: 30
        resourcemap:
          - {value: 0, location: [node01]}
      - name: gpus
        type: Numeric
        interval: ()
        resourcemap:
          - {value: 4, location: [node01]}
  gains: {node01: {gpus: 4}}
  stays: [heat]

- name: a range with a colon
  hosts: "hosts:\n  - name: node01\n    resources:\n      slots: 8\n  - name: node03\n  - name: blade[1:20]\n"

- name: an empty host name
  hosts: "hosts:\n  \"\":\n    resources: {slots: 8}\n  node01: {}\n  node03: {}\n"
  exit: 2

# The weakest evidence
- name: a commented-out example shows the style
  hosts: |
    hosts:
      - name: node01
        # limits:
        #   jobs: 4
        # extra:
        #   - name: slots
        #     value: 8
      - name: node03
  key: extra
  hosts_has: ['^    extra:\n      - name: gpus\n        value: 2$']
