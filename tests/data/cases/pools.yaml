- name: names in one list item are still a pool
  resources: "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: [node01 node02]}\n"
  stays: [seats]

- name: a location in LSF's brackets is a pool
  resources: "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: '[node01 node02]'}\n"
  stays: [seats]

- name: two full names of one short name are a pool
  resources: "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: [node01.east, node01.west]}\n"
  stays: [seats]

- name: two full names cannot both be one host
  resources: "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: [node01.east]}\n      - {value: 4, location: [node01.west]}\n"
  exit: 1
  says: [cannot both be]

- name: per-host on all, with an exclusion, a model and others
  hosts: &mixed |
    hosts:
      - {name: node01, model: epyc, resources: {slots: 8}}
      - {name: node02, model: epyc}
      - {name: node03}
      - {name: desk01, model: epyc, server: false}
  resources: |
    resources:
      - name: a
        resourcemap:
          - {value: 1, location: all ~node02}
      - name: b
        resourcemap:
          - {value: 2, location: [others]}
          - {value: 3, location: [EPYC]}
  args: --per-host a --per-host b
  gains: {node01: {a: 1, b: 3}, node02: {b: 3}, node03: {a: 1, b: 2}}
  rewrites: 3

- name: per-host does not make a dynamic resource static
  resources: "resources:\n  - name: heat\n    dynamic: yes\n    resourcemap:\n      - {value: 4, location: [all]}\n"
  args: --per-host heat
  stays: [heat]

- name: a client cannot gain
  hosts: *mixed
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 1, location: [desk01]}\n"
  exit: 1
  says: [desk01 is a client]

- name: a default that reaches no host blocks
  hosts: "hosts:\n  - {name: node01, resources: {slots: 8}}\n"
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 1, location: [default]}\n      - {value: 2, location: [node01]}\n"
  exit: 1
  says: [reaches no host, "resources.yaml:4"]

- name: 010 equals only itself
  hosts: "hosts:\n  - {name: node01, resources: {a: 10}}\n"
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 010, location: [node01]}\n"
  exit: 1
  says: [conflict]

- name: a list is a bad value
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: [1, 2], location: [node01]}\n"
  exit: 1
  says: [a list]

- name: an unknown key in a leftover is a notice
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 1, location: [all], until: May}\n"
  stays: [a]
  says: [notice, until]

- name: skip leaves even a malformed map, and is remembered
  resources: "resources:\n  - name: a\n    resourcemap: soon\n  - name: b\n    resourcemap:\n      - {value: 1, location: [node01]}\n"
  args: --skip a --skip b
  stays: [a, b]
  then:
    - {replace: {resources: ["value: 1", "value: 2"]}, exit: 1, says: [skipped]}
    - {args: "", has: {resources: "value: 2"}, lacks: {hosts: "b: 2"}}
    - {replace: {baseline: ["    {\"file\": \"src/configs/resources.yaml\", \"resource\": \"b\", \"kind\": \"skip\"},\n", ""]}, args: "", has: {hosts: "b: 2"}}

- name: a second equal pool is new
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 1, location: [all]}\n"
  stays: [a]
  then:
    - {replace: {resources: ["      - {", "      - {value: 1, location: all}\n      - {"]}, exit: 1}

- name: a pool respelled as a range is the same pool
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 4, location: [node02, node01]}\n"
  stays: [a]
  then:
    - {replace: {resources: ["4, location: [node02, node01]", "'4.0', Location: 'NODE[01-02]'"]}}

- name: the comment of an entry with many hosts stays, and says which entry
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 4, location: [node01, node02]}  # both\n"
  args: --per-host a
  gains: {node01: {a: 4}, node02: {a: 4}}
  resources_has: ['# 4 on node01 node02:  # both']

- name: a map that the allow-list no longer lets in is a notice
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 4, location: [all]}\n"
  build: "_UNMAPPED_BUT_VALID_ITEM_KEYS = {'comment'}\n"
  stays: [a]
  says: [may reject]
  then: [{says: [key-not-allowed]}]

- name: 010 does not equal the same digits in quotes
  hosts: "hosts:\n  - {name: node01, resources: {a: 010}}\n"
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: '010', location: [node01]}\n"
  exit: 1
  says: [conflict]
