# How the names in a location are matched to hosts and groups.
- name: two full names cannot both be one host
  resources: "resources:\n  - name: seats\n    resourcemap:\n      - {value: 4, location: [node01.east]}\n      - {value: 4, location: [node01.west]}\n"
  exit: 1
  says: [cannot both be]

- name: groups that hold each other
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node03
    hostgroups:
      east: [west, node01]
      west: [east, node03]
  resources: |
    resources:
      - {name: gpus, resourcemap: [{value: 4, location: [east]}]}
      - {name: fpgas, resourcemap: [{value: 1, location: [west]}]}
  args: --per-host gpus --per-host fpgas
  exit: 1
  says: ["the group west lists unknown hosts: east"]

- name: a group with a member that is no host
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
    hostgroups:
      fast: [node01, node07]
  resources: |
    resources:
      - name: slots
      - name: gpus
        resourcemap:
          - {value: 4, location: [fast]}
  args: --per-host gpus
  exit: 1
  says: ["the group fast lists unknown hosts: node07"]

- name: a location that only excludes
  resources: |
    resources:
      - name: gpus
        resourcemap:
          - {value: 4, location: [~node01]}
  args: --per-host gpus
  exit: 1
  says: [the location only excludes hosts]

- name: a name with a space is one host
  hosts: "hosts:\n  - name: lab pc\n    resources:\n      slots: 8\n"
  resources: "- name: gpus\n  resourcemap:\n    - {value: 4, location: [lab pc]}\n"
  gains: {lab pc: {gpus: 4}}

- name: a name of a host and of a model blocks
  hosts: "hosts:\n  - {name: node01, resources: {slots: 8}}\n  - {name: node03, model: node01}\n"
  exit: 1
  says: [both a host and a group]

- name: groups by a host's field, in a string, and in other groups
  hosts: |
    hosts:
      - name: node01
        groups: [east]
        resources:
          slots: 8
      - name: node02
      - name: node03
    host_groups:
      west: (node[02-03] ~node02)
      both: [east, west]
  resources: &on_both "- name: seats\n  resourcemap:\n    - {value: 4, location: [both]}\n"
  args: --per-host seats
  gains: {node01: {seats: 4}, node03: {seats: 4}}

- name: a group with a member that is no host is not expanded
  hosts: "hosts: [{name: node01, resources: {slots: 8}}]\ngroups: {both: [node01, 'gpu*']}\n"
  resources: *on_both
  args: --per-host seats
  exit: 1
  says: ["gpu*"]

- name: a range with a colon
  hosts: "hosts:\n  - name: node01\n    resources:\n      slots: 8\n  - name: node03\n  - name: blade[1:20]\n"

- name: an empty host name
  hosts: "hosts:\n  \"\":\n    resources: {slots: 8}\n  node01: {}\n  node03: {}\n"
  exit: 2

- name: a host name that SOPS has encrypted
  hosts: "hosts:\n  - name: ENC[AES256_GCM,data:bm9kZQ==,type:str]\n"
  exit: 2
  says: [SOPS has encrypted, --decrypt]
