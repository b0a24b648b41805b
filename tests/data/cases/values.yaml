# How a value is spelled in hosts.yaml, and which values cannot fold.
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

- name: 010 equals only itself
  hosts: "hosts:\n  - {name: node01, resources: {a: 10}}\n"
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 010, location: [node01]}\n"
  exit: 1
  says: [conflict]

- name: a list is a bad value
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: [1, 2], location: [node01]}\n"
  exit: 1
  says: [a list]

- name: 010 does not equal the same digits in quotes
  hosts: "hosts:\n  - {name: node01, resources: {a: 010}}\n"
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: '010', location: [node01]}\n"
  exit: 1
  says: [conflict]

- name: Booleans are spelled as the hosts spell theirs
  hosts: "hosts:\n  - name: node03\n    resources:\n      ssd: 'No'\n      slots: 8\n"
  resources: |
    resources:
      - {name: ssd, type: Boolean}
      - {name: slots, type: Numeric}
      - {name: site, type: String}
      - name: gpus
        type: Numeric
        resourcemap: [{value: 2, location: [node03]}]
      - name: cuda
        type: String
        resourcemap: [{value: 12.10, location: [node03]}]
      - name: ib
        type: Boolean
        resourcemap: [{value: yes, location: [default]}]
  gains: {node03: {gpus: 2, cuda: "12.10", ib: "Yes"}}

- name: a value behind a tag
  resources: "- name: gpus\n  resourcemap:\n    - {value: !env GPUS, location: [node01]}\n"
  exit: 1
  says: ["!env"]

- name: a dash is no value of a String resource, but a dash in quotes is
  resources: |
    - {name: a, type: String, resourcemap: [{location: node01, value: -, }]}
    - {name: b, type: String, resourcemap: [{value: "-", location: node01}]}
  gains: {node01: {b: "-"}}
  stays: [a]

- name: a number that JSON cannot spell
  hosts: |
    {"hosts": [{"name": "node01", "resources": {"slots": 8}}]}
  resources: |
    resources:
      - name: slots
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: .inf, location: [node01]}
  exit: 1
  says: [has no spelling in JSON]
