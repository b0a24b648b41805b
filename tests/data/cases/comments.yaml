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
  resources_has: ['# 4 on node01 node02:  # both']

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
