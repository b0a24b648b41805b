# Which comments travel with a value, and which stay.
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

- name: the comment of an entry with many hosts stays, and says which entry
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 4, location: [node01, node02]}  # both\n"
  args: --per-host a
  gains: {node01: {a: 4}, node02: {a: 4}}
  resources_has: ['# About the old entry for 4 on node01 node02:\n *# both']

- name: a template's condition in a map
  resources: |
    - name: gpus
      resourcemap:
        # {% if site == "east" %}
        - {value: 4, location: [node01]}
        # {% endif %}
  exit: 2
  says: ["resources.yaml:3", condition]

- name: a template's condition in a host
  hosts: |
    hosts:
      - name: node01
        resources:
          # {% if big %}
          slots: 8
          # {% endif %}
      - name: node03
  exit: 2
  says: ["hosts.yaml:4:7", a template's condition stands in it]

- name: a comment follows its value to a one-line mapping
  hosts: "hosts:\n  - name: node01\n    resources: {slots: 8}\n"
  resources: &one_comment |
    resources:
      - {name: slots, type: Numeric}
      - name: gpus
        type: Numeric
        resourcemap:
          # Bought in 2024.
          - {value: 3, location: [node01]}  # slot 2 is dead
  gains: &three {node01: {gpus: 3}}
  rewrites: 1
  hosts_has: ['^    # Bought in 2024.\n    resources: \{slots: 8, gpus: 3\}  # slot 2 is dead$']
  resources_has: ['\A[^#]*\Z']

- name: a comment follows its value to a host on one line, after that line's own
  hosts: "hosts:\n  - {name: node02, resources: {slots: 8}}\n  - {name: node01} # rack 4\n"
  resources: *one_comment
  gains: *three
  rewrites: 1
  hosts_has: ['^  # Bought in 2024.\n  - \{name: node01, .*\} # rack 4 # slot 2 is dead$']

- name: a comment follows its value to a new string
  hosts: "hosts:\n  - name: node01\n  - name: node02\n    resources: (slots=8)\n"
  resources: *one_comment
  gains: &token {node01: {gpus: "3"}}
  hosts_has: ['^    # Bought in 2024.\n    resources: \(gpus=3\)  # slot 2 is dead$']

- name: a comment follows its value to a list of tokens
  hosts: "hosts:\n  - name: node01\n    resources: [slots=8]\n"
  resources: *one_comment
  gains: *token
  rewrites: 1
  hosts_has: ['gpus=3\]  # slot 2 is dead$']

- name: a comment stays if its line has other hosts
  hosts: "hosts: [{name: node01, resources: {slots: 8}}, {name: node02}]\n"
  resources: *one_comment
  gains: *three
  rewrites: 1
  hosts_has: ['\A[^#]*\Z']
  resources_has: ['# About the old entry for 3 on node01:']

- name: a comment stays if its line ends in an instruction to a tool
  hosts: "hosts:\n  - name: node01\n    resources: {slots: 8}  # yamllint disable-line\n"
  resources: *one_comment
  gains: *three
  rewrites: 1
  hosts_has: ['disable-line$']
  resources_has: ['# About the old entry for 3 on node01:']

- name: a comment stays if its value is in block text
  hosts: "hosts:\n  - name: node01\n    resources: >-\n      slots=8\n      ssd\n"
  resources: *one_comment
  gains: *token
  rewrites: 1
  resources_has: ['# About the old entry for 3 on node01:']

- name: comments on two values of one line both stay
  hosts: "hosts:\n  - name: node01\n    resources: {slots: 8}\n"
  resources: &two_comments |
    resources:
      - {name: slots, type: Numeric}
      - name: gpus
        resourcemap:
          - {value: 3, location: [node01]}  # on loan
      - name: disks
        resourcemap:
          - {value: 2, location: [node01]}  # on loan
  gains: {node01: {gpus: 3, disks: 2}}
  rewrites: 1
  resources_has: ['# About the old entry for 3 on node01:\n *# on loan', '# About the old entry for 2 on node01:\n *# on loan']

- name: a comment that reaches a line does not stand for another value's there
  hosts: "hosts:\n  - name: node01\n    resources: {disks: 2}\n"
  resources: *two_comments
  gains: *three
  rewrites: 1
  hosts_has: ['gpus: 3\}  # on loan$']
  resources_has: ['# About the old entry for 2 on node01:\n *# on loan']

- name: a wrapped comment travels whole, and a disabled entry stays
  resources: |
    resources:
      - name: gpus
        resourcemap:
          - {value: 4, location: [node01]}  # on loan
                                            # until May
          # - {value: 1, location: [node02]}
          - {value: 2, location: [node03]}
  gains: {node01: {gpus: 4}, node03: {gpus: 2}}
  hosts_has: ['gpus: 4  # on loan  # until May']
  resources_has: ['^    # - \{value: 1']

- name: a new value goes below a wrapped comment
  hosts: |
    hosts:
      - name: node01
        resources:
          slots: 8  # one for
                    # each core
      - name: node03
  hosts_has: ['# each core\n +gpus: 4']

- name: wrapped flow records that leave comments
  resources: |
    resources: [{name: a, type: Numeric,
       resourcemap: [{value: 4, location: [default]},
         {value: 1, location: [node01]}]}, {name: b, resourcemap: [{location: [all], value: 1}]}]
  args: --park --server all
  gains: {node01: {a: 1}, "node[02-03]": {a: 4}}
  rewrites: 3

- name: prose that starts like an entry travels
  resources: "- name: gpus\n  resourcemap:\n    # Location: rack 4\n    - {value: 2, location: [node01]}\n"
  gains: {node01: {gpus: 2}}
  hosts_has: ['# Location: rack 4']

- name: the comment of a dropped value says that it was dropped
  hosts: |
    hosts:
      - {name: n1, resources: {gpus: 7}}
      - {name: n2, resources: {gpus: 1}}
      - {name: n3, resources: {}}
      - {name: n4, resources: {gpus: 1}}
      - {name: n5, resources: {gpus: 2}}
  resources: |
    - name: gpus
      type: Numeric
      resourcemap:
        - {value: 8, location: [n1]}  # the DGX box
        - {value: 4, location: [n2, n3]}  # on loan
        - {value: 6, location: ["n[4-5]"]}  # new
  args: --prefer-hosts --per-host gpus
  gains: {n3: {gpus: 4}}
  rewrites: 1
  resources_has:
    - '# Dropped 8 on n1, because hosts.yaml has 7:\n *# the DGX box'
    - 'entry for 4 on n2 n3 \(dropped on n2, because hosts.yaml has 1\):\n *# on loan'
    - '# Dropped 6 on \S+, because hosts.yaml has other values:\n *# new'
