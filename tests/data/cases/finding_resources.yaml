# Where the resources and their maps are in resources.yaml.
- name: resources in sections by type
  resources: |
    numeric:
      slots:
    string:
      cuda:
        resourcemap:
          - {value: 12.10, location: [node01]}
    dynamic:
      heat:
        resourcemap:
          - {value: 0, location: [node01]}
  gains: {node01: {cuda: "12.10"}}
  stays: [heat]
  rewrites: 1

- name: the defaults of resources, and resources in two lists
  resources: |
    defaults:
      value_type: string
    static:
      - name: cuda
        resourcemap:
          - {value: 12.10, location: [node01]}
    sensed:
      - name: heat
        kind: dynamic
        resourcemap:
          - {value: 0, location: [node01]}
  gains: {node01: {cuda: "12.10"}}
  stays: [heat]

- name: a map that is a section of its own
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment", "resourcemap"}
  resources: "resources:\n  - name: gpus\nresourcemap:\n  gpus:\n    - {value: 4, location: [node01]}\n"
  exit: 2
  says: ["resources.yaml:3"]
  then: [{exit: stop}]

- name: a misspelled key is drift
  then:
    - write: {resources: "resources:\n  - name: gpus\n    resource_map:\n      - {value: 4, location: [node02]}\n"}
      exit: stop
      says: ["resources.yaml:"]

- name: an anchor does not hide a resource
  resources: "resources:\n  _gpus: &a\n    resourcemap: [{value: 4, location: [node01]}]\n"
  gains: {node01: {_gpus: 4}}
  rewrites: 1

- name: an anchor does not hide a map that is wrongly indented
  resources: "- name: gpus\n  limits: &a\n    resourcemap: [{value: 4, location: [node01]}]\n"
  exit: 2
  says: [belongs to no resource]
