# A record for a range of hosts is edited once, or split.
- name: a range that gains the same value
  args: --server all
  hosts: &range |
    hosts:
      - name: node[01-08]  # rack 4
        model: epyc
        resources:
          slots: 8
  resources: |
    resources:
      - name: console
        type: Numeric
        resourcemap:
          - {value: 1, location: [default]}
  gains: {"node[01-08]": {console: 1}}

- name: a range that must split
  hosts: *range
  rewrites: 1
  hosts_has: ['(?s)node01.*node02.*node03.*node\[04-08\]']

- name: a range of bare names is split around the host that gains
  hosts: |
    hosts:
      - name: other
        resources: {slots: 8}
      - node[01-04]
  rewrites: 1
  hosts_after: |
    hosts:
      - {name: other, resources: {slots: 8}}
      - {name: node01, resources: {gpus: 4}}
      - node02
      - {name: node03, resources: {gpus: 2}}
      - node04

- name: a range with no fields is split in a mapping by name
  hosts: |
    hosts:
      other:
        resources: {slots: 8}
      node[01-04]:
  rewrites: 1
  hosts_after: |
    hosts:
      other: {resources: {slots: 8}}
      node01: {resources: {gpus: 4}}
      node02:
      node03: {resources: {gpus: 2}}
      node04:

- name: a split keeps LSF's colon
  hosts: "hosts:\n  - name: node[01:08]\n    resources:\n      slots: 8\n"
  hosts_after: |
    hosts:
      - {name: node01, resources: {slots: 8, gpus: 4}}
      - {name: node02, resources: {slots: 8}}
      - {name: node03, resources: {slots: 8, gpus: 2}}
      - {name: "node[04:08]", resources: {slots: 8}}
  rewrites: 1

- name: a range with a field that cannot be every host's is not split
  hosts: "hosts:\n  - name: node[01-04]\n    address: 10.0.0.1\n    resources:\n      slots: 8\n"
  exit: stop
  says: [address]

- name: a range with a first position is not split until that is ruled out
  hosts: "hosts:\n  - name: node[01-04]\n    place: {first_slot: 1}\n    resources:\n      slots: 8\n"
  first: [{args: --dry-run, exit: 2, says: ["hosts.yaml:3", --ignore-key first_slot]}]
  args: --ignore-key first_slot
  rewrites: 1

- name: a range with a numbered name that no other record has is not split
  hosts: "hosts:\n  - name: node[01-04]\n    bmc: mgmt01\n    resources:\n      slots: 8\n"
  exit: 2
  says: [bmc]

- name: hardware, tags and a word that others have do not keep a range whole
  hosts: |
    hosts:
      - name: node[01-04]
        real_memory: 512000
        cpu_factor: 1.5
        features: [avx512, "gpu:a100:4"]
        image: rocky9
        resources:
          slots: 8
      - {name: fat01, image: rocky9}
  rewrites: 1

- name: a range whose other fields count along is not split
  hosts: "hosts:\n  - name: node[01-03]\n    address: 10.0.0.[1-3]\n    resources:\n      slots: 8\n"
  exit: stop
  says: ["hosts.yaml:"]

- name: a split keeps the order, the blank lines and one of each comment
  hosts: |
    hosts:
      # rack 1
      - name: node[03-04,01-02]  # old
        resources:
          slots: 8  # licensed

      - name: gpu[8-11]
  resources: |
    resources:
      - name: gpus
        resourcemap:
          - {value: 4, location: [node04]}  # A100
          - {value: 2, location: [gpu8]}
  gains: {node04: {gpus: 4}, gpu8: {gpus: 2}}
  rewrites: 2
  hosts_has: ['\n\n  - name: node04\n    resources:\n      slots: 8\n      gpus: 4  # A100\n\n  - name: node\[01-02\]\n', 'gpu\[9-11\]']

- name: a range in two dimensions, as a key
  hosts: |
    r[1-2]n[01-03].ib:
      resources: {slots: 8}
  resources: "resources:\n  - name: gpus\n    resourcemap:\n      - {value: 4, location: [r2n01]}\n"
  gains: {r2n01.ib: {gpus: 4}}
  rewrites: 1
  hosts_has: ['^r1n\[01-03\]\.ib:', '^r2n\[02-03\]\.ib:']

- name: a range of bare names
  hosts: |
    hosts:
      - name: head
        resources: {slots: 8}
      - node[01-100]
  rewrites: 1
  hosts_has: ['- node\[04-99\]\n  - node100']
