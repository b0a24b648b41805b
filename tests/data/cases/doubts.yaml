# Values elsewhere in hosts.yaml that may be live, or that a new value might hide.
- name: a value in a field of the host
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

- name: a group's value is no doubt once its key is ignored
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

- name: an empty key may or may not turn the defaults off
  hosts: "defaults: {resources: {slots: 8}}\nhosts: [{name: node01, resources: {}}, {name: node03}]\n"
  exit: 1
  says: [node01 may or may not get the defaults]

- name: a default record may not reach the hosts above it
  hosts: "- {name: node01}\n- {name: DEFAULT, resources: {slots: 8}}\n- {name: node03}\n"
  exit: 1
  says: [node01 may or may not get the defaults]

- name: an equal value in a host's own field is no doubt
  hosts: "- name: node01\n  gpus: 4\n  resources:\n    slots: 8\n- name: node03\n"

- name: a host that another inherits from by name
  hosts: "- {name: node01, resources: {slots: 8}}\n- {name: node02, inherits: node01}\n- {name: node03}\n"
  exit: 1
  says: ["node01 may inherit values, or pass them on", "hosts.yaml:2"]

- name: a default that the builder may merge in is a doubt
  hosts: |
    defaults:
      resources: {gpus: 0}
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node03
        resources: {gpus: 2}
  exit: 1
  says: [may inherit, "hosts.yaml:2"]

- name: a record called default may be for unlisted hosts only
  hosts: |
    hosts:
      - name: default
        resources: [slots=8]
      - name: node01
      - name: node03
        resources: [slots=4]
  exit: 1
  says: [node01 may or may not get the defaults, "hosts.yaml:3"]

- name: a field of any name that names a host with values is a doubt
  hosts: "- {name: node01, resources: {slots: 8}}\n- {name: node02}\n- {name: node03, clone_of: node01, via: node02}\n"
  first: [{args: --dry-run, exit: 1, says: [may inherit]}]
  args: --ignore-key clone_of
  rewrites: 2

- name: a host that names a file under any key
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node03
        load: gpu.yml
  exit: 1
  says: [node03 may inherit values]

- name: values that name a file under any key
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8, load: gpu.yaml}
      - name: node03
  exit: 2
  says: [stand behind a reference]

- name: a live value that differs only in letter case
  hosts: "hosts:\n  - {name: node01, resources: {slots: 8, GPUS: 2}}\n  - {name: node03}\n"
  exit: 1
  says: [doubt, "node01 may have it already, under GPUS at src/configs/hosts.yaml:2"]

- name: two resources that differ only in letter case are no doubt
  hosts: "hosts:\n  - name: node01\n    resources:\n      GPUS: 2\n"
  resources: "resources:\n  - {name: GPUS}\n  - {name: gpus, resourcemap: [{value: 4, location: [node01]}]}\n"
  gains: {node01: {gpus: 4}}

- name: a default that differs only in letter case
  hosts: "defaults: {resources: {Gpus: 0}}\nhosts:\n  - {name: node01, resources: {slots: 8}}\n  - {name: node03}\n"
  exit: 1
  says: [doubt, Gpus]

- name: two tokens in one list item hide no conflict
  hosts: "hosts:\n  - {name: node01, resources: ['slots=8,gpus=2']}\n  - {name: node03, resources: [slots=8]}\n"
  exit: 1
  says: [doubt, "gpus: node01 may have it already"]
